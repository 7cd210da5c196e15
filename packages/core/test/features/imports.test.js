import { expect, test } from 'vitest';
import { fence, library, plainWorkspace, ROOT } from '../../../../tools/testing/packages.js';
import { json, lines, repository, verdicts } from '../../../../tools/testing/repository.js';
import { check, dependentsOf } from '../../src/api/index.ts';

const CART = library(
  'cart',
  {
    'src/index.ts': lines('export const pay = 1;', 'export interface Card {}'),
    'src/server.ts': lines('export const serve = 1;', "const id = '@acme/cart/virtual';"),
    'src/more.d.ts': "declare module '@acme/cart' { interface Added {} }",
  },
  { type: 'module', exports: { '.': './dist/index.js', './server': './dist/server.js' } },
);

const run = ({ root }, options) => check({ root, only: ['imports'], all: true, ...options });

/** What `tell` says of each doc, and what it should. The docs are checked together, each in a file of its own. */
async function judge(docs, tell, ...sets) {
  const names = Object.keys(docs);
  const files = Object.fromEntries(names.map((name, at) => [`docs/${at}.md`, docs[name][0]]));
  const report = await run(plainWorkspace(CART, files, ...sets));
  const told = names.map((name, at) => [name, tell(report, `docs/${at}.md`).join(', ')]);
  return [told, names.map((name) => [name, docs[name][1]])].map(Object.fromEntries);
}

const faults = ({ findings }, file) =>
  findings.filter((it) => it.file === file).map(({ line, column, ref }) => `${ref} ${line}:${column}`);
const ts = (...code) => fence('ts', ...code);

test('each way to import is read, also in a fragment', async () => {
  const [told, expected] = await judge(
    {
      named: [ts("import { pay, gone as g, type Card, type Lost } from '@acme/cart';"), 'gone 2:15, Lost 2:42'],
      default: [ts("import cart, * as all from '@acme/cart';"), 'cart 2:8'],
      'over lines': [ts('import type {', '  Card, // and gone', '  Lost,', '  ...', '} from "@acme/cart"'), 'Lost 4:3'],
      're-export': [
        ts("export { gone } from '@acme/cart';", "export * from '@acme/cart/gone';"),
        'gone 2:10, @acme/cart/gone 3:16',
      ],
      require: [
        fence('js', "const { pay, gone: g, absent = 1 } = require('@acme/cart');", "require('@acme/cart').lost();"),
        'gone 2:14, lost 3:23',
      ],
      'import()': [
        ts(
          "const { a } = await import('@acme/cart');",
          "import('@acme/cart').then(({ b }) => b);",
          "(await import('@acme/cart')).c;",
        ),
        'a 2:9, b 3:30, c 4:30',
      ],
      'a promise': [ts("const { catch: c } = import('@acme/cart');", "wrap(await import('@acme/cart')).other;"), ''],
      'a type in a comment': [fence('js', "/** @type {import('@acme/cart').Lost} */"), 'Lost 2:33'],
      fragment: [fence('tsx', "<p>Don't {...}</p> }}", "import { gone } from '@acme/cart'", 'foo(...'), 'gone 3:10'],
      'comments and strings': [
        ts("// import { a } from '@acme/cart'", 'const s = `', "import { b } from '@acme/cart'`"),
        '',
      ],
      vue: [
        fence(
          'vue',
          '<script setup generic="T extends A<B>">',
          "import { gone } from '@acme/cart'",
          '</script>',
          "<p>import { a } from '@acme/cart'</p>",
        ),
        'gone 3:10',
      ],
      astro: [fence('astro', '---', "import { gone } from '@acme/cart'", '---', '<p />'), 'gone 3:10'],
      diff: [fence('diff', ' import {', '-  old,', '+  gone,', " } from '@acme/cart'"), 'gone 4:4'],
      'in a list, with CRLF': [
        `- Step\r\n\r\n  \`\`\`ts\r\n  import { gone } from '@acme/cart'\r\n  \`\`\`\r\n`,
        'gone 4:12',
      ],
      'no language': [fence('', "import { gone } from '@acme/cart'"), 'gone 2:10'],
      'a pasted error': [fence('', "import { gone } from '@acme/cart'", 'SyntaxError: no such export'), ''],
      'another language': [fence('python', "import { gone } from '@acme/cart'"), ''],
      'other packages': [
        ts("import { a } from '@acme/elsewhere';", "import { b } from './cart';", "import 'node:fs';"),
        '',
      ],
      'near misses': [ts("import '@acme/crat/server';", "import '@acme/carts';"), '@acme/crat 2:9'],
      installs: [
        `${fence('sh', '$ npm i -D zod @acme/crat@next')}\nOr \`yarn add @amce/cart\`.\n`,
        '@acme/crat 2:16, @amce/cart 5:14',
      ],
    },
    faults,
    { 'examples/shop/package.json': json({ dependencies: { '@acme/carts': '1' } }) },
  );
  expect(told).toEqual(expected);
});

test('what may be right all the same is unverifiable, with the reason', async () => {
  const [told, expected] = await judge(
    {
      open: [
        ts("import { a } from '@acme/open';"),
        'packages/open/src/index.ts exports all of absent, and absent is not installed',
      ],
      placeholders: [
        ts("import { MyButton } from '@acme/cart';", "import '@acme/cart/<part>';", "import '@acme/cart/@framework';"),
        'it is a placeholder, it is a placeholder, it is a placeholder',
      ],
      virtual: [
        ts("import { a } from '@acme/cart/virtual';"),
        'packages/cart/src/server.ts names it, so it may be a virtual module',
      ],
      'added by the package': [
        ts("import { Added } from '@acme/cart';"),
        'packages/cart/src/more.d.ts adds it to the module',
      ],
      'added by the doc': [
        ts("import { Own } from '@acme/cart';", "declare module '@acme/cart' { interface Own {} }"),
        'the doc adds it to the module',
      ],
      commonjs: [ts("import whole from '@acme/old';"), 'the default export of CommonJS is the whole module'],
      'a private app': [
        ts("import { a } from 'server';"),
        "the workspace's server is private, so a public package may be meant",
      ],
      'a placeholder for generated code': [
        ts("import type { Models } from '@acme/orm/generated';"),
        'the entry exports nothing, so a tool may fill it',
      ],
      'a fork': [
        fence('json', '{ "@acme/cart": "npm:fast-cart@1" }') + ts("import { fast } from '@acme/cart';"),
        'the doc has its reader install @acme/cart@npm:fast-cart@1',
      ],
      'another version': [
        fence('sh', 'npm i @acme/cart@2') + ts("import { next } from '@acme/cart';"),
        'the doc has its reader install @acme/cart@2',
      ],
      'wrong on purpose': [
        ts('// ❌ This is wrong', "import { gone } from '@acme/cart';"),
        'a comment marks it as wrong',
      ],
    },
    ({ references }, file) =>
      references
        .filter((it) => it.file === file)
        .map(({ verdict, evidence }) => (verdict === 'unverifiable' ? evidence : verdict)),
    library('open', { 'src/index.ts': "export * from 'absent';" }),
    library('old', { 'src/index.ts': 'export const a = 1;' }, { main: 'dist/index.js' }),
    library('orm', { 'src/generated.ts': 'export type {};' }, { exports: { './generated': './src/generated.ts' } }),
    library('app', { 'src/index.ts': 'export {};' }, { name: 'server', private: true, main: 'dist/index.js' }),
  );
  expect(told).toEqual(expected);
});

test('a project on another version is not judged, unless it holds the docs, and nor is a made-up export', async () => {
  const [old, code] = [json({ dependencies: { '@acme/cart': '^0.8.0' } }), ts("import { gone } from '@acme/cart';")];
  const folder = plainWorkspace(CART, {
    'site/package.json': old,
    'site/README.md': code,
    'site/content/pay.md': code,
    'CONTRIBUTING.md': ts('export function gone() {}') + code,
  });
  expect(verdicts(await run(folder))).toEqual(['2 STALE_IMPORT export-missing site/content/pay.md:2']);
});

test("agents' files are checked, and a skill's files against its installed library too", async () => {
  const code = ts("import { z, gone } from 'zed';", "import 'zed/gone';");
  const folder = plainWorkspace(CART, {
    'package.json': json({ workspaces: ['packages/*'], dependencies: { zed: '1.0.0' } }),
    'node_modules/zed/package.json': json({ name: 'zed', version: '1.0.0', exports: './dist/index.js' }),
    'node_modules/zed/dist/index.js': 'export const z = 1;',
    '.claude/skills/zed/SKILL.md': lines('---', 'name: zed', 'library: zed', '---') + code,
    '.claude/skills/zed/references/api.md': code,
    'README.md': code,
    '.cursorrules': ts("import { gone } from '@acme/cart';"),
  });
  expect(verdicts(await run(folder))).toEqual([
    '1 STALE_IMPORT export-missing .claude/skills/zed/SKILL.md:6',
    '1 STALE_IMPORT subpath-missing .claude/skills/zed/SKILL.md:7',
    '1 STALE_IMPORT export-missing .claude/skills/zed/references/api.md:2',
    '1 STALE_IMPORT subpath-missing .claude/skills/zed/references/api.md:3',
    '1 STALE_IMPORT export-missing .cursorrules:2',
  ]);
});

/** The doc after the edits of all its findings. */
function repaired(repo, findings, file) {
  const edits = findings.flatMap(({ repair }) => repair.edits ?? []).filter((edit) => edit.file === file);
  return edits
    .sort((a, b) => b.start.offset - a.start.offset)
    .reduce(
      (text, { start, end, text: put }) => text.slice(0, start.offset) + put + text.slice(end.offset),
      repo.read(file),
    );
}

test('the evidence says where a name went, and only a proven rename is safe', async () => {
  const fn = (name, body) => `export function ${name}(cents: number) { return ${body}; }`;
  const entries = (key) => ({
    type: 'module',
    exports: { '.': './dist/index.js', './server': './dist/server.js', [key]: './dist/tax.js' },
  });
  const cart = (key, index, pay, server) =>
    library(
      'cart',
      {
        'src/index.ts': lines(...index),
        'src/pay.ts': lines(...pay),
        'src/server.ts': lines(...server),
        'src/tax.ts': 'export const vat = 1;',
      },
      entries(key),
    );
  const names = ['charge', 'debit', 'send', 'bill', 'older', 'moved', 'starred', 'late', 'first', 'totl'];
  const repo = repository({
    ...ROOT,
    ...cart(
      './taxes',
      [
        "export { charge, debit, send, bill, bill as older, invoice, first } from './pay.js';",
        "export * from './old.js';",
        fn('moved', 1),
        fn('late', 2),
        fn('total', 3),
      ],
      [
        fn('charge', 'cents + 1'),
        fn('debit', '-cents'),
        fn('send', 'api.send(cents)'),
        fn('invoice', 4),
        'export const bill = invoice;',
        fn('first', 5),
      ],
      ['export {};'],
    ),
    'packages/cart/src/old.ts': fn('starred', 6),
    ...library('basket', { 'src/index.ts': 'export {};' }),
    ...library('till', { 'src/index.ts': 'export const open = 1;' }),
    'README.md': ts(
      ...names.map((name) => `import { ${name} } from '@acme/cart';`),
      "import { vat } from '@acme/cart/taxes';",
      "import '@acme/basket';",
      "import '@acme/till';",
    ),
  });
  const index = (next, late) => [
    `export { pay, credit, post, invoice, ${next} } from './pay.js';`,
    fn(late, 2),
    fn('total', 3),
  ];
  const pay = (next) => [
    fn('pay', 'cents + 1'),
    fn('credit', 'cents'),
    fn('post', 'api.post(cents)'),
    fn('invoice', 4),
    fn(next, 5),
  ];
  const one = repo.commit({
    ...cart('./tax', index('second', 'late'), pay('second'), [fn('moved', 1)]),
    'packages/cart/src/old.ts': null,
    'packages/basket': null,
    ...library('till', {}, { name: '@acme/register' }),
  });
  const two = repo.commit(cart('./tax', index('third', 'late'), pay('third'), [fn('moved', 1)]));
  repo.write({ 'packages/cart/src/index.ts': lines(...index('third', 'later')) });

  const { findings } = await run(repo);
  const told = findings.map(({ tier, ref, evidence, repair }) => {
    const more = evidence
      .split('; ')
      .slice(1)
      .join('; ')
      .replace(one.slice(0, 7), 'ONE')
      .replace(two.slice(0, 7), 'TWO');
    return `${tier} ${ref}, ${repair.kind}: ${more}`;
  });
  expect(told).toEqual([
    '1 charge, safe: it was renamed to pay in ONE',
    '1 debit, manual: it was removed in ONE',
    '1 send, suggested: it was removed in ONE; post took its place',
    '1 bill, safe: it was renamed to invoice in ONE',
    '1 older, safe: it was renamed to invoice in ONE',
    '1 moved, suggested: it was removed in ONE; @acme/cart/server exports it',
    '1 starred, manual: it was removed in ONE',
    '1 late, safe: it was renamed to later in an uncommitted change',
    '1 first, safe: it was renamed to second in ONE, then to third in TWO',
    '1 totl, suggested: the nearest is total',
    '1 @acme/cart/taxes, safe: it was renamed to "./tax" in ONE',
    '2 @acme/basket, manual: it was removed in ONE',
    '2 @acme/till, suggested: it was renamed to @acme/register in ONE',
  ]);
});

test('declarations that are alike by chance prove no rename, and a new name may make no variable', async () => {
  const cart = (index, other) => ({
    'packages/cart/src/index.ts': lines("export * from './other.js';", ...index),
    'packages/cart/src/other.ts': lines('export const kept = 0;', ...other),
  });
  const repo = repository(
    {
      ...ROOT,
      ...CART,
      ...cart(['export type UserId = string;', 'export function Row() {}', 'export const prismaAdapter = 1;'], []),
      'README.md': fence('tsx', "import { UserId, Row, PrismaAdapter } from '@acme/cart';", '<Row />;'),
    },
    cart(['export function row() {}', 'export const prismaAdapter = 1;'], ['export type OrderId = string;']),
  );
  const { findings } = await run(repo);
  expect(findings.map(({ repair }) => `${repair.kind} ${repair.edits?.map(({ text }) => text)}`)).toEqual([
    'manual undefined',
    'safe row as Row',
    'suggested prismaAdapter as PrismaAdapter',
  ]);
});

test('a name that was declared after another in one statement is traced to its commit', async () => {
  const cart = (...index) => ({ 'packages/cart/src/index.ts': lines(...index, 'export const kept = 0;') });
  const repo = repository(
    {
      ...ROOT,
      ...CART,
      ...cart('export const first = {', '  a: 1,', '},', '  second = 2,', 'third = 3', '  , fourth = 4;'),
      'README.md': ts("import { second, third, fourth } from '@acme/cart';"),
    },
    cart('export const first = { a: 1 };'),
  );
  const { findings } = await run(repo);
  const removal = `removed in ${repo.git('rev-parse', '--short=7', 'HEAD').trim()}`;
  expect(findings.map(({ evidence }) => evidence)).toEqual(Array(3).fill(expect.stringContaining(removal)));
});

test('a package that was split up, or renamed twice, is traced', async () => {
  const named = (name) =>
    library('till', { 'src/index.ts': 'export const open = 1;' }, { name, main: 'dist/index.js' });
  const repo = repository(
    {
      ...ROOT,
      ...CART,
      ...named('@acme/first'),
      'README.md': ts("import { serve } from '@acme/second';", "import 'express';"),
    },
    named('express'),
    named('@acme/second'),
    named('@acme/third'),
  );
  const { findings } = await run(repo);
  expect(findings.map(({ reason, repair }) => `${reason} ${repair.replacement}`)).toEqual([
    'package-missing @acme/cart/server',
  ]);
});

test('a package is checked although an ignore file hides its manifest from Nx', async () => {
  const repo = repository({ ...ROOT, ...CART, 'README.md': ts("import { gone } from '@acme/cart';") });
  repo.commit({ 'packages/cart/.gitignore': '**/package.json\n' });
  expect(verdicts(await run(repo))).toEqual(['1 STALE_IMPORT export-missing README.md:2']);
});

test.each([
  ['libraries/js', {}, ['1 STALE_IMPORT export-missing README.md:2']],
  ['templates/shop', {}, []],
  ['js', { 'package.json': json({ workspaces: ['apps/*'] }) }, []],
])('the packages of a workspace in %s count only in a repository that has no other', async (top, more, found) => {
  const below = Object.entries({ ...ROOT, ...CART }).map(([file, text]) => [`${top}/${file}`, text]);
  const repo = repository({
    ...Object.fromEntries(below),
    ...more,
    'README.md': ts("import { gone } from '@acme/cart';"),
  });
  expect(verdicts(await run(repo))).toEqual(found);
});

test.each([
  ['docs/v1/a.md', 2],
  ['docs/v0/a.md', 1],
])('beside %s, a missing export has tier %i', async (versioned, tier) => {
  const doc = ts("import { gone } from '@acme/cart';");
  const report = await run(plainWorkspace(CART, { 'docs/a.md': doc, [versioned]: '' }));
  expect(verdicts(report)).toEqual([`${tier} STALE_IMPORT export-missing docs/a.md:2`]);
});

test('a manifest that cannot be read is reported, since the imports of its package go unchecked', async () => {
  const repo = repository({ ...ROOT, 'packages/till/package.json': '{ "name": ', 'README.md': ts("import 'till/a';") });
  const { findings } = await run(repo);
  expect(findings.map(({ reason, file }) => `${reason} ${file}`)).toEqual(['malformed packages/till/package.json']);
});

test('a former package is not missed when a package still has a command of its name', async () => {
  const tool = (name) => library('tool', { 'src/index.ts': '' }, { name, bin: { acme: 'dist/index.js' } });
  const repo = repository(
    { ...ROOT, ...tool('acme'), 'README.md': '```sh\nnpm install -g acme\n```\n' },
    tool('@acme/cli'),
  );
  expect((await run(repo)).findings).toEqual([]);
});

test('a rename repairs the import and its uses, and nothing else', async () => {
  // «a|b» is `a` before the repair, and `b` after it.
  const from = "from '@acme/cart';";
  const docs = {
    uses: ts(
      `import { «charge|pay» } ${from}`,
      "«charge|pay»(1); // charge it, and log('charge')",
      'const all = { «charge|charge: pay», other: { charge: card.charge }, text: `charge ${«charge|pay»(2)}` };',
      'const hidden = (charge) => charge + 1;',
      'type T = typeof «charge|pay»; export { «charge|pay as charge» };',
    ),
    later: [
      ts(`import { «charge|pay» } ${from}`),
      'No `charge`.\n',
      ts('«charge|pay»(1, ...);'),
      fence('sh', 'charge'),
      ts('// ❌ Wrong', 'charge();'),
      ts("import { charge } from './own';", 'charge();'),
      ts('charge();'),
    ].join('\n'),
    declared: [ts(`import { «charge|pay» } ${from}`), ts('function charge() {}', 'charge();'), ts('charge();')].join(
      '\n',
    ),
    twice: [
      ts(`import { «charge|pay» } ${from}`, '«charge|pay»();'),
      ts(`import { «charge|pay» } ${from}`, '«charge|pay»();'),
    ].join('\n'),
    alias: ts(`import { «charge|pay» as run } ${from}`, 'run(charge);'),
    taken: ts(`import { «charge|pay as charge» } ${from}`, 'const pay = charge(1);'),
    unclear: ts(`import { «charge|pay as charge» } ${from}`, '{ ..., charge, ... }'),
    merged: ts(`import { «charge|pay», «bill|pay as bill» } ${from}`, '«charge|pay»(bill);'),
    passed: ts(`export { «charge|pay as charge» } ${from}`),
    required: fence('js', "const { «charge|pay» } = require('@acme/cart');", '«charge|pay»();'),
    jsx: fence('tsx', `import { «Row|Line» } ${from}`, '<«Row|Line» Row="Row">Row</«Row|Line»>;'),
    vue: fence(
      'vue',
      '<script setup>',
      `import { «Row|Line», «charge|pay as charge» } ${from}`,
      '</script>',
      '<«Row|Line» @click="charge" />',
    ),
    quoted: `> \`\`\`ts\r\n> import { «charge|pay» } ${from}\r\n> «charge|pay»();\r\n> \`\`\`\r\n`,
    moved: ts(`import { total«, serve|» } ${from}«|\nimport { serve } from '@acme/cart/server';»`),
    'moved-from-a-list': ts(
      'import type {«\n  serve as s,|»',
      '  total,',
      `} ${from}«|\nimport type { serve as s } from '@acme/cart/server';»`,
    ),
  };
  const version = (side) =>
    Object.fromEntries(
      Object.entries(docs).map(([name, text]) => [`${name}.md`, text.replace(/«([^]*?)\|([^]*?)»/g, side)]),
    );
  const index = (a, b, more = '') => ({
    'packages/cart/src/index.ts': `export const ${a} = () => 1, total = 2; export class ${b} {} ${more}`,
  });
  const repo = repository(
    { ...ROOT, ...CART, ...index('charge', 'Row', 'export { charge as bill };'), ...version('$1') },
    index('pay', 'Line'),
  );
  const { findings } = await run(repo);
  expect(Object.fromEntries(Object.keys(version('$1')).map((file) => [file, repaired(repo, findings, file)]))).toEqual(
    version('$2'),
  );
  expect(findings.filter(({ repair }) => repair.kind !== 'safe').map(({ ref }) => ref)).toEqual(['serve', 'serve']);
  expect(new Set(findings.filter(({ ref }) => ref === 'charge').map(({ cause }) => cause)).size).toBe(1);
  repo.write(version('$2'));
  expect(verdicts(await run(repo))).toEqual([]);
});

test('refs takes an export, by its name, its entry point or the file that declares it', async () => {
  const { root } = plainWorkspace(
    CART,
    library('shop', { 'src/index.ts': "export * from './pay.js';", 'src/pay.ts': 'export const pay = 1;' }),
    {
      'README.md': ts(
        "import { pay, Card } from '@acme/cart';",
        "import { pay as p } from '@acme/shop';",
        "import { gone } from '@acme/cart';",
      ),
    },
  );
  const uses = async (given) =>
    (await dependentsOf(given, { root })).references.map(({ line, name }) => `${line} ${name}`).join(', ');
  const expected = {
    pay: '2 pay, 3 pay',
    gone: '4 gone',
    '@acme/cart#pay': '2 pay',
    '@acme/cart#unused': '',
    '@acme/cart': '2 pay, 2 Card, 4 gone',
    'packages/shop/src/pay.ts': '3 pay',
    'packages/shop#pay': '3 pay',
  };
  for (const [given, told] of Object.entries(expected)) expect(await uses(given), given).toBe(told);
  await expect(uses('nothing#pay')).rejects.toThrow('no such file or folder: nothing#pay');
});
