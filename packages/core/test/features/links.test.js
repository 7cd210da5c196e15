import { describe, expect, test } from 'vitest';
import { lines, repository, verdicts } from '../../../../tools/testing/repository.js';
import { checkLinks, expectLinks } from '../sites/support.js';

const PNG = '\0png';

describe('paths', () => {
  const files = {
    LICENSE: 'MIT\n',
    'pkg/README.md': '# Usage\n',
    'pkg/logo.png': PNG,
    'pkg/notes.v2.md': '# Notes\n',
    'pkg/page.mdx': '# Page\n',
    '.gitignore': 'dist/\n*.log\n',
    'run.log': 'on disk\n',
  };

  test('resolve as on GitHub', () =>
    expectLinks(files, {
      'app/README.md': [
        ['../LICENSE', 'resolved LICENSE'],
        ['../pkg', 'resolved pkg'],
        ['../pkg/', 'resolved pkg'],
        ['..', 'resolved .'],
        ['/', 'resolved .'],
        ['/pkg/logo.png', 'resolved pkg/logo.png'],
        ['../pkg//./logo.png?raw=true', 'resolved pkg/logo.png'],
        ['../pkg/notes.v2', 'resolved pkg/notes.v2.md'],
        ['../pkg/page', 'resolved pkg/page.mdx'],
        ['?tab=readme', 'resolved app/README.md'],
        ['LICENSE', 'target-missing app/LICENSE'],
        ['../pkg/page/', 'target-missing pkg/page'],
        ['../LICENSE/inner.md', 'target-missing LICENSE/inner.md'],
        ['www.example.com', 'target-missing app/www.example.com'],
        ['/gone.md', 'target-missing gone.md'],
        ['/pkg/gone.proto', 'target-missing pkg/gone.proto'],
        ['../run.log', 'target-ignored run.log'],
        ['../dist/index.js', 'target-ignored dist/index.js'],
        ['dist', 'target-ignored app/dist'],
        ['../node_modules/a/README.md', 'target-ignored node_modules/a/README.md'],
      ],
    }));

  test('that cannot be judged are counted, each with its reason', async () => {
    const rows = [
      '/blog/a-post',
      '/blog/v1.2',
      '/api/Some.Class.member',
      '/site/page.html',
      '../../issues',
      '{{site.url}}/a.md',
      '${DOCS}/a.md',
      'path/.../a.md',
      '~/a.md',
      'DOCS_URL',
      'pkg/logo.png#part',
      '<Demo src="./gone.tsx" />',
    ].map((link) => [link, 'unverifiable']);
    const { summary, references, findings } = await expectLinks(files, { 'README.md': rows });
    expect(summary).toMatchObject({ references: rows.length, unverifiable: rows.length });
    expect(references.filter(({ evidence }) => !evidence)).toEqual([]);
    expect(findings).toEqual([]);
  });

  test('in an issue template may start at the issue', () =>
    expectLinks(files, {
      '.github/PULL_REQUEST_TEMPLATE.md': [
        ['../blob/main/LICENSE', 'unverifiable'],
        ['../CONTRIBUTING.md', 'target-missing CONTRIBUTING.md'],
      ],
    }));

  test('with odd names', () =>
    expectLinks(
      Object.fromEntries(
        [
          'a b.md',
          'a(1).md',
          'café.md',
          'nai\u0308ve.md',
          '100%.md',
          'c#.md',
          'a&b.md',
          '[id].md',
          '日本語.md',
          '$id.md',
        ].map((name) => [name, '# A\n']),
      ),
      {
        'README.md': [
          ['a%20b.md', 'resolved a b.md'],
          ['[x](<a b.md>)', 'resolved a b.md'],
          ['a(1).md', 'resolved a(1).md'],
          ['a\\(1\\).md', 'resolved a(1).md'],
          ['caf%C3%A9.md', 'resolved café.md'],
          ['cafe\u0301.md', 'resolved café.md'],
          ['naïve.md', 'resolved naïve.md'],
          ['100%.md', 'resolved 100%.md'],
          ['100%25.md', 'resolved 100%.md'],
          ['c%23.md#a', 'resolved c#.md'],
          ['a&amp;b.md', 'resolved a&b.md'],
          ['%5Bid%5D.md', 'resolved [id].md'],
          ['日本語.md', 'resolved 日本語.md'],
          ['$id.md', 'resolved $id.md'],
          ['a+b.md', 'target-missing a+b.md'],
          ['%E0%A4%A.md', 'target-missing %E0%A4%A.md'],
          ['__proto__', 'target-missing __proto__'],
        ],
      },
    ));

  test.each([
    ['strict', 'case-only-match Docs/SETUP.md', 'case-only-match Docs/SETUP.md'],
    ['insensitive', 'resolved-case-insensitively Docs/SETUP.md', 'anchor-missing Docs/SETUP.md'],
  ])('under the case convention %s', (convention, plain, withAnchor) =>
    expectLinks(
      { 'Docs/SETUP.md': '# Setup\n' },
      {
        'README.md': [
          ['docs/setup.md', plain],
          ['docs/setup.md#gone', withAnchor],
          ['Docs/SETUP.md', 'resolved Docs/SETUP.md'],
        ],
      },
      { case: convention },
    ),
  );

  test('from the top are unverifiable when the root lies below it', async () => {
    const repo = repository({ 'LICENSE.md': 'MIT\n', 'app/README.md': '[a](/LICENSE.md) [b](../LICENSE.md)\n' });
    const { summary } = await checkLinks(repo, { root: `${repo.root}/app` });
    expect(summary).toMatchObject({ findings: 0, unverifiable: 2 });
  });
});

describe('links', () => {
  test('of every kind are found', () =>
    expectLinks(
      {},
      {
        'README.md': [
          ['[a](one.md "Title")', 'target-missing one.md'],
          ['![a](two.png)', 'target-missing two.png'],
          ['[![a](three.png)](four.md)', 'target-missing four.md, target-missing three.png'],
          ['<a href="five.md">a</a>', 'target-missing five.md'],
          ["<img alt='a' src='six.png'>", 'target-missing six.png'],
          ['<source srcset="a.png 1x, b.png 2x">', 'target-missing a.png, target-missing b.png'],
          ['<video poster=seven.png>', 'target-missing seven.png'],
          ['[a](https://example.invalid/a.md) [b](//example.invalid) [c](mailto:a@example.invalid)', ''],
          ['<!-- [a](gone.md) -->', ''],
          ['[[Road map]] `[a](gone.md)` \\[a](gone.md)', ''],
          ['[unused]: gone.md', ''],
        ],
      },
    ));

  test('give whole findings, and only advise when they have a fragment', async () => {
    const repo = repository({
      'a.md': lines('See [one][ref] and', '[two](gone.md#part), [three][ref].', '', '[ref]: ./gone.md'),
    });
    const { findings, causes } = await checkLinks(repo, { diagnose: false });
    const common = { code: 'BROKEN_REF', reason: 'target-missing', file: 'a.md', target: 'gone.md', column: 1 };
    expect(findings.toSorted((a, b) => a.line - b.line)).toMatchObject([
      { ...common, tier: 2, line: 2, ref: 'gone.md#part' },
      { ...common, tier: 1, line: 4, ref: './gone.md', evidence: 'gone.md does not exist' },
    ]);
    expect(causes).toMatchObject([{ cause: 'target-missing: gone.md', count: 2 }]);
  });

  test('are checked in docs, but not in changelogs', async () => {
    const checked = ['a.markdown', 'b.mdx', 'c.mdc', 'd.MD', 'docs/history.md'];
    const passedOver = ['CHANGELOG.md', 'HISTORY.md', 'changelogs/1.x.md', 'docs/release-notes.md', 'e.txt'];
    const repo = repository(Object.fromEntries([...checked, ...passedOver].map((file) => [file, '[a](gone.md)\n'])));
    expect(verdicts(await checkLinks(repo))).toEqual(checked.map((file) => `1 BROKEN_REF target-missing ${file}:1`));
  });

  test('into an unreadable doc are unverifiable, and the run goes on', async () => {
    const repo = repository({ 'bad.md': 'a\0\0b', 'README.md': '[a](bad.md#part) [b](gone.md)\n' });
    const report = await checkLinks(repo);
    expect(verdicts(report).sort()).toEqual([
      '1 BROKEN_REF target-missing README.md:1',
      '2 UNREADABLE malformed bad.md',
    ]);
    expect(report.summary.unverifiable).toBe(1);
  });
});

describe('fragments', () => {
  const page = lines(
    "## What's next?",
    '## Rollout / rollback',
    '## Notes',
    '## Notes',
    '## Größe ändern',
    '## 🚀 Launch',
    '## `get` & *set*',
    '## [Linked](https://example.invalid) text',
    '## Cache layout {#cache}',
    '## Step 1: install',
    '## Use `flip(){:js}`',
    '',
    'Setext',
    '------',
    '',
    '<h2 align="center">In HTML</h2>',
    '',
    '<a name="Legacy"></a>',
    '',
    '```',
    '## In code',
    '```',
  );
  const rows = (verdict, ...fragments) => fragments.map((fragment) => [`a.md#${fragment}`, `${verdict} a.md`]);

  test('follow the slugs of GitHub', () =>
    expectLinks(
      { 'a.md': page },
      {
        'README.md': [
          ...rows('resolved', 'whats-next', 'rollout--rollback', 'notes', 'notes-1', 'gr%C3%B6%C3%9Fe-%C3%A4ndern'),
          ...rows('resolved', '-launch', 'get--set', 'linked-text', 'cache', 'setext', 'in-html', 'Legacy'),
          ...rows('resolved', 'Notes', 'user-content-notes', '', 'top', ':~:text=any', 'notes:~:text=any'),
          ...rows('resolved', 'use-flip', 'use-flipjs'),
          ...rows('anchor-missing', 'notes-2', 'get-set', 'launch', 'in-code', 'step-1:-install', 'readme'),
        ],
      },
    ));

  test('follow the raw convention', () =>
    expectLinks(
      { 'a.md': page },
      {
        'README.md': [
          ...rows('resolved', 'step-1:-install', 'notes', 'cache'),
          ...rows('anchor-missing', 'step-1-install'),
        ],
      },
      { anchors: 'raw' },
    ));

  test('on folders, lines and images', () =>
    expectLinks(
      { 'pkg/README.md': '# Usage\n', 'src/sum.ts': 'a\r\nb\r\nc', 'logo.png': PNG, 'empty.ts': '' },
      {
        'README.md': [
          ['pkg#usage', 'resolved pkg'],
          ['pkg/#readme', 'resolved pkg'],
          ['pkg#gone', 'anchor-missing pkg/README.md'],
          ['src#any', 'unverifiable'],
          ['src/sum.ts#L3', 'resolved src/sum.ts'],
          ['src/sum.ts#L1C2-L3C1', 'resolved src/sum.ts'],
          ['pkg/README.md?plain=1#L1', 'resolved pkg/README.md'],
          ['src/sum.ts#L2-L4', 'range-out-of-bounds src/sum.ts'],
          ['src/sum.ts#L0', 'range-out-of-bounds src/sum.ts'],
          ['empty.ts#L1', 'range-out-of-bounds empty.ts'],
          ['![a](logo.png#gh-dark-mode-only)', 'resolved logo.png'],
        ],
      },
    ));
});

describe('symlinks', () => {
  test('resolve in every segment', () =>
    expectLinks(
      {
        'real/a.md': '# A\n',
        alias: { symlink: 'real' },
        'b.md': { symlink: 'alias/a.md' },
        away: { symlink: '../elsewhere' },
      },
      {
        'README.md': [
          ['alias/a.md#a', 'resolved real/a.md'],
          ['b.md#gone', 'anchor-missing real/a.md'],
          ['alias/gone.md', 'target-missing real/gone.md'],
          ['away/a.md', 'unverifiable'],
        ],
      },
    ));

  test('to a doc leave it checked once, and dead ones that readers meet are findings', async () => {
    const repo = repository({
      'pkg/README.md': '[a](gone.md)\n',
      'README.md': { symlink: 'pkg/README.md' },
      'CLAUDE.md': { symlink: 'AGENTS.md' },
      '.cursorrules': { symlink: 'AGENTS.md' },
      '.claude/skills': { symlink: '../skills' },
      'loop.md': { symlink: 'loop.md' },
      'local.md': { symlink: 'private.md' },
      'bin/tool': { symlink: 'gone' },
      '.gitignore': 'private.md\n',
    });
    expect(verdicts(await checkLinks(repo)).sort()).toEqual([
      ...['.claude/skills', '.cursorrules', 'CLAUDE.md', 'loop.md'].map(
        (file) => `1 BROKEN_REF symlink-dangling ${file}`,
      ),
      '1 BROKEN_REF target-missing pkg/README.md:1',
      '2 BROKEN_REF target-ignored local.md',
    ]);
  });

  test('a symlink that an editor saved with a line break says so', async () => {
    const { findings } = await checkLinks(repository({ 'a.md': '', 'README.md': { symlink: 'a.md\n' } }));
    expect(findings.map(({ evidence }) => evidence)).toEqual([
      expect.stringContaining('it points at a.md with a line break at its end'),
    ]);
  });
});

test.each([
  ['So $f[i](x)$ holds.', []],
  ['$$\na[i](t+1)\n$$', []],
  ['It costs $5, see [a](gone), or $6.', [1]],
  ['$a$ and [a](gone) and $b$', [1]],
  ['`$a` [a](gone) `b$`', [1]],
  ['$a [a](gone.md) b$', [1]],
  ['$$\na\n$$\n[a](gone)\n$$\nb\n$$', [4]],
])('a formula holds no link: %j', async (text, found) => {
  const report = await checkLinks(repository({ 'a.md': text }), { diagnose: false });
  expect(verdicts(report)).toEqual(found.map((line) => `1 BROKEN_REF target-missing a.md:${line}`));
});
