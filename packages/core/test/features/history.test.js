import path from 'node:path';
import { expect, test } from 'vitest';
import {
  json,
  lines,
  repository,
  repositoryAt,
  temporaryFolder,
  verdicts,
} from '../../../../tools/testing/repository.js';
import { blobId } from '../../src/base/hashes.ts';
import { check } from '../../src/api/index.ts';

const run = (root, options) => check({ root, only: ['history'], ...options });

const SUM = lines('def sum(a, b):', '    return a + b');
const PRODUCT = SUM.replace('+', '*');
const LINKED = { 'lib/sum.py': SUM, 'README.md': '[a](lib/sum.py)\n' };
const RANGED = { 'lib/sum.py': SUM, 'README.md': '[a](lib/sum.py#L1-L2)\n' };
const EDIT = { 'lib/sum.py': PRODUCT };
const SHIFT = { 'lib/sum.py': `import os\n${SUM}` };

const SKILL = 'skills/sum/SKILL.md';
const skill = (source, version = '1.0.0', body = '') => ({
  [SKILL]: lines('---', 'name: sum', `library_version: ${version}`, 'sources:', `  - ${source}`, '---', body),
});

const changed = (place = 'README.md:1') => [`2 STALE_VS_CODE code-changed ${place}`];
const MOVED = ['2 STALE_VS_CODE lines-moved README.md:1'];
const gone = (place = 'README.md:1') => [`2 BROKEN_REF inline-path-missing ${place}`];

// Each case is its commits, what is left uncommitted, and the findings.
test.each(
  Object.entries({
    'linked code that changed': [[LINKED, EDIT], {}, changed()],
    "a tool's config with another ending": [
      [
        { 'README.md': 'Edit `.site/config.js`.', 'AGENTS.md': 'Edit `.site/config.js`.', '.site/config.js': '1' },
        { '.site/config.js': null, '.site/config.ts': '2' },
      ],
      {},
      gone('AGENTS.md:1'),
    ],
    'code named twice, once by its path': [
      [{ ...LINKED, 'README.md': '[a](lib/sum.py)\n`lib/sum.py:2`' }, EDIT],
      {},
      changed(),
    ],
    'a path from the project': [
      [{ 'p/project.json': '{}', 'p/src/a.go': '1', 'p/docs/a.md': '`src/a.go`' }, { 'p/src/a.go': '2' }],
      {},
      changed('p/docs/a.md:1'),
    ],
    'a doc that was committed since': [[LINKED, EDIT, { 'README.md': '[b](lib/sum.py)\n' }], {}, []],
    'a doc that landed ahead of its code': [[{ 'README.md': LINKED['README.md'] }, LINKED], {}, []],
    'a doc that is being edited': [[LINKED, EDIT], { 'README.md': '[b](lib/sum.py)\n' }, []],
    'code that is being edited': [[LINKED, EDIT], { 'lib/sum.py': 'pass' }, []],
    'a Windows checkout': [[LINKED, EDIT], { 'lib/sum.py': PRODUCT.replaceAll('\n', '\r\n') }, changed()],
    'whitespace alone': [[LINKED, { 'lib/sum.py': 'def sum(a,b): return a+b' }], {}, []],
    'a revert': [[LINKED, EDIT, LINKED], {}, []],
    'docs, data, pictures, folders and bare names': [
      [
        { 'README.md': '[a](a.md) [b](b.json) [c](c.svg) [d](lib) `d.py`', 'lib/a.py': '1' },
        ...['1', '2'].map((text) => ({ 'a.md': text, 'b.json': text, 'c.svg': text, 'd.py': text, 'lib/a.py': text })),
      ],
      {},
      [],
    ],
    'a route to a page that is written in code': [
      [
        {
          'docusaurus.config.js': "module.exports = { presets: ['classic'] };",
          'docs/a.md': '[a](/play)',
          'src/pages/play.tsx': '1',
        },
        { 'src/pages/play.tsx': '2' },
      ],
      {},
      [],
    ],
    'records of the past': [
      [{ 'lib/sum.py': SUM, 'audit-2024-05-01.md': '`lib/sum.py`', 'adr/1.md': '`lib/sum.py`' }, EDIT],
      {},
      [],
    ],

    'linked lines that changed': [[RANGED, EDIT], {}, changed()],
    'a change outside the linked lines': [[RANGED, { 'lib/sum.py': `${SUM}pass\n` }], {}, []],
    'linked lines that were indented': [[RANGED, { 'lib/sum.py': SUM.replace('    ', '\t') }], {}, []],
    'changed lines that the doc has seen': [[RANGED, EDIT, { 'README.md': `${RANGED['README.md']}More.\n` }], {}, []],
    'lines that moved': [[RANGED, SHIFT], {}, MOVED],
    'lines that are being moved': [[RANGED], SHIFT, MOVED],
    'moved lines, and a later edit elsewhere in the doc': [
      [RANGED, SHIFT, { 'README.md': `${RANGED['README.md']}More.\n` }],
      {},
      MOVED,
    ],
    'moved lines, and a later edit of the link': [
      [RANGED, SHIFT, { 'README.md': '[imports](lib/sum.py#L1-L2)\n' }],
      {},
      [],
    ],

    "a skill's source": [[{ 'lib/sum.py': SUM, ...skill('lib/sum.py') }, EDIT], {}, changed(`${SKILL}:5`)],
    "a new file in a skill's folder": [
      [{ 'lib/sum.py': SUM, ...skill('lib') }, { 'lib/b.md': 'b' }],
      {},
      changed(`${SKILL}:5`),
    ],
    "changes to a skill's sources that ask for no edit": [
      [
        {
          'lib/guide.md': '> Note: It adds.\n',
          'lib/demo/package.json': json({ dependencies: { sum: '1.0.0' } }),
          'lib/sum.ts': 'export const sum = "a"',
          ...skill('lib'),
        },
        {
          'lib/guide.md': '> [!NOTE]\n> It adds.\n',
          'lib/demo/package.json': json({ dependencies: { sum: '1.1.0' } }),
          'lib/sum.ts': "// Adds.\nexport const sum = 'a';\n",
          'lib/sum.test.ts': 'test();\n',
        },
      ],
      {},
      [],
    ],
    'a stamp of the version': [
      [{ 'lib/sum.py': SUM, ...skill('lib/*.py') }, EDIT, skill('lib/*.py', '1.1.0')],
      skill('lib/*.py', '1.2.0'),
      changed(`${SKILL}:5`),
    ],
    'a review of the skill': [[{ 'lib/sum.py': SUM, ...skill('lib') }, EDIT, skill('lib', '1.1.0', 'New.')], {}, []],
    'a source with a recorded hash': [
      [
        {
          'lib/sum.py': SUM,
          ...skill('lib/sum.py', '1.0.0', '`lib/sum.py`'),
          'skills/sync-state.json': json({
            skills: { sum: { sources_sha: { 'lib/sum.py': blobId(Buffer.from(SUM)) } } },
          }),
        },
        EDIT,
      ],
      {},
      [],
    ],

    'an inline path that is gone': [
      [{ 'lib/a.py': '1', 'README.md': '`lib/a.py` `lib/never.py`' }, { 'lib/a.py': null }],
      {},
      gone(),
    ],
    'an inline folder that is going': [[{ 'src/lib/a.py': '1', 'README.md': '`src/lib/`' }], { src: null }, gone()],
    'an inline path that is now ignored': [
      [
        { 'lib/a.py': '1', 'README.md': '`lib/a.py`' },
        { 'lib/a.py': null, '.gitignore': 'lib/' },
      ],
      {},
      [],
    ],
    'a sentence that says it is gone': [
      [{ 'lib/a.py': '1', 'README.md': '`lib/a.py` was removed.' }, { 'lib/a.py': null }],
      {},
      [],
    ],
  }),
)('%s', async (_, [commits, uncommitted, expected]) => {
  const repo = repository(...commits);
  repo.write(uncommitted);
  const report = await run(repo.root);
  expect(verdicts(report)).toEqual(expected);
  expect(await run(repo.root), 'from the cache').toEqual(report);
});

test("a tutorial's path is the reader's, when that layout went long before it was written", async () => {
  const repo = repository();
  repo.commit({ 'src/App.tsx': '1' }, { daysAgo: 900 });
  repo.commit({ src: null }, { daysAgo: 800 });
  repo.commit({ 'tutorial.md': 'Edit `src/App.tsx`.' });
  expect(verdicts(await run(repo.root))).toEqual([]);
});

test("a moved path that may be the reader's own is only suggested", async () => {
  const repo = repository({
    'scripts/build.sh': 'make all\n',
    'site/package.json': json({ name: 'site' }),
    'site/project.json': json({}),
    'site/mkdocs.yml': 'site_name: Shop\n',
    'site/src/config.ts': 'export default { title: "Shop" };\n',
    'site/docs/index.md': 'Edit `src/config.ts`.\n',
    'guides/skills.md': 'A skill keeps its programs in `scripts/`.\n',
    'AGENTS.md': 'The programs are in `scripts/`.\n',
  });
  repo.git('mv', 'scripts', 'eng');
  repo.git('mv', 'site/src/config.ts', 'site/src/site.config.ts');
  repo.commit();
  const { findings } = await run(repo.root);
  expect(findings.map(({ file, repair }) => `${file} ${repair.kind}`)).toEqual([
    'AGENTS.md safe',
    'guides/skills.md suggested',
    'site/docs/index.md suggested',
  ]);
});

test('names the commits that changed the code, and not those that only formatted it', async () => {
  const repo = repository({ ...LINKED, 'lines.md': RANGED['README.md'] });
  const first = repo.commit(EDIT, { message: 'Multiply' }).slice(0, 7);
  repo.commit({ 'lib/sum.py': `${PRODUCT}\n` }, { message: 'Format' });
  const second = repo.commit({ 'lib/sum.py': `${PRODUCT}pass\n` }, { message: 'Pass' }).slice(0, 7);
  expect((await run(repo.root)).findings.map(({ evidence }) => evidence)).toEqual([
    `lib/sum.py changed after the doc, in ${second} (Pass), ${first} (Multiply)`,
    `L1-L2 of lib/sum.py changed after the doc, in ${first} (Multiply)`,
  ]);
});

test('a change on main counts against a later doc commit on a branch, in a workspace below the top', async () => {
  const inside = (files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`sub/${name}`, text]));
  const repo = repository(inside(LINKED), inside(EDIT));
  repo.git('switch', '-qc', 'side', 'HEAD~');
  repo.commit(inside({ 'README.md': '[b](lib/sum.py)\n' }));
  repo.git('merge', '-q', '-m', 'merge', 'main');
  expect(verdicts(await run(path.join(repo.root, 'sub')))).toEqual(changed());
});

test.each([
  ['blob:none', /^history was checked only in part/],
  ['tree:0', /^history was not checked: /],
])('a clone made with --filter=%s says what it could not check', async (filter, hint) => {
  const [repo, clone] = [repository(LINKED, EDIT), repositoryAt(temporaryFolder())];
  repo.git('config', 'uploadpack.allowFilter', 'true');
  repo.git('clone', '-q', `--filter=${filter}`, `file://${repo.root}`, clone.root);
  const { findings, hints } = await run(clone.root);
  expect({ findings, hints }).toEqual({ findings: [], hints: [expect.stringMatching(hint)] });
});
