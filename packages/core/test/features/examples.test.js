import { describe, expect, test } from 'vitest';
import { fence, library, plainWorkspace, ROOT } from '../../../../tools/testing/packages.js';
import { json, lines, repository, verdicts } from '../../../../tools/testing/repository.js';
import { check } from '../../src/api/index.ts';
import { coverageOf } from '../../src/report/wording.ts';

const CART = library(
  'cart',
  {
    'src/index.ts': lines(
      "import type { Base, Config } from 'bundler';",
      "export interface BasketOptions { currency: 'eur' | 'usd'; maxItems?: number; tax?: { rate: number }; lines?: { sku: string }[] }",
      'export class Basket { add(sku: string, count: number): this { return this; } total(): number { return 0; } empty() {} }',
      'export const createBasket = (options: BasketOptions): Basket => new Basket();',
      'export const Price = (props: { cents: number }) => null;',
      'export declare function onPay(listener: (event: { cents: number }) => void): void;',
      'export declare function totals(): { net: number };',
      'export declare const shelf: { put(): void; take(): void };',
      'export declare function merge(options: Base & { own?: 1 }): void;',
      'interface Derived extends Base { own?: 1 }',
      'export declare function derive(options: Omit<Derived, "x">): void;',
      'export declare function rows<Row>(source: { row: Row }): (Row & { $key: string })[];',
      'export declare function sorted<T extends { id: string }>(compare: (a: T) => number): void;',
      'export declare function until(value: string[]): { toContain(): void };',
      'export declare function until(value: string): { toBe(): void; length: 1 } & {};',
      'declare function freeze<T>(value: T): T;',
      'export const presets = freeze({ strict: 1 } as const);',
      'export interface State {}',
      `export interface Settings extends State { ${[...'abcdefghijklmno'].map((it) => `${it}?: 1;`).join(' ')} }`,
      'export declare function setUp(settings: Settings): Settings;',
      'export declare function serve<T>(): T extends 1 ? (a: 1) => void : (a: 1, b: 2) => void;',
      'export declare class Till { constructor(id?: string) }',
      'export declare function route<T>(options: { tree: T } & (T extends 1 ? { id: 1 } : { id?: 1 })): void;',
      'export interface LineItem { sku: string }',
      'export type Action = () => void;',
      'export declare function go(state: State & { scroll?: boolean }): void;',
      'export declare function open(options: { id?: string; [key: string]: unknown }): void;',
      'export interface Custom { [key: string]: unknown }',
      'type Extended<K extends string, Base> = unknown extends Custom[K] ? Base : Custom[K];',
      "export declare function insert(item: Extended<'Item', { count: number }>): void;",
      'interface DefaultBuyer { email: string }',
      'export interface Buyer extends DefaultBuyer {}',
      'export declare function buyer(): Buyer;',
      "export declare class Flow<Step extends string = 'start'> { after(step: Step): void }",
      'export declare const Node: { isNode(value: unknown): boolean };',
      'declare global { interface Window { cart: 1 } }',
      "declare module 'bundler' { interface Config { cart?: BasketOptions } }",
      'export declare function configure(config: Config): void;',
    ),
  },
  { type: 'module', exports: { '.': './dist/index.js' }, dependencies: { bundler: '1' } },
);
const IMPORT = "import { createBasket } from '@acme/cart';";
const ALL = "import * as cart from '@acme/cart';";
const BASKET = "const basket = createBasket({ currency: 'eur' });";

const ts = (...code) => fence('ts', ...code);
const run = ({ root }, options) => check({ root, only: ['examples'], all: true, ...options });
const words = ({ findings }, file) => findings.filter((it) => it.file === file).map(({ ref }) => ref);

/** Each doc is `[text, what tell says of it]`. They are compiled together, each in a file of its own. */
async function expectOfDocs(docs, tell = words, ...sets) {
  const paths = Object.keys(docs).map((name, at) => [name, name.endsWith('.md') ? name : `docs/${at}.md`]);
  const files = Object.fromEntries(paths.map(([name, file]) => [file, docs[name][0]]));
  const report = await run(plainWorkspace(CART, files, ...sets));
  const told = paths.map(([name, file]) => [name, tell(report, file).join(', ')]);
  expect(Object.fromEntries(told)).toEqual(Object.fromEntries(paths.map(([name]) => [name, docs[name][1]])));
}

test('a finding has the place of the word, one plain sentence, the declaration and a suggestion', () => {
  const tell = ({ findings }, file) =>
    findings
      .filter((it) => it.file === file)
      .map(
        (it) =>
          `${it.reason} ${it.line}:${it.column}-${it.endColumn} ${it.evidence.replace('packages/cart/src/index.ts', '')}`,
      );
  return expectOfDocs(
    {
      option: [
        ts(IMPORT, 'createBasket({ maxItem: 1 });'),
        'option-unknown 3:16-23 BasketOptions has no option maxItem (:2); did you mean maxItems?',
      ],
      member: [ts(IMPORT, BASKET, 'basket.sum();'), 'member-missing 4:8-11 Basket has no member sum (:3)'],
      count: [
        ts(IMPORT, BASKET, "basket.add('a', 1, 2);"),
        'argument-count 4:8-11 add takes 2 arguments, and is given 3 (:3)',
      ],
      choice: [
        ts(IMPORT, "createBasket({ currency: 'gbp' });"),
        "type-mismatch 3:26-31 currency takes 'eur' or 'usd', and is given 'gbp' (:2)",
      ],
      kind: [
        ts(IMPORT, "createBasket({ maxItems: 'five' });"),
        'type-mismatch 3:26-32 maxItems takes a number, and is given a string (:2)',
      ],
      prop: [
        fence('jsx', "import { Price } from '@acme/cart';", '<Price euros={1} />;'),
        'option-unknown 3:8-13 Price has no prop euros (:5)',
      ],
      result: [
        ts(ALL, 'const { gross } = cart.totals();'),
        'member-missing 3:9-14 the result of totals has no member gross (:7)',
      ],
      'CRLF, a BOM and an indent': [
        `\uFEFF- Item\n\n${ts(IMPORT, "/* é😀 */ createBasket({ 'gone': 1 });").replace(/^(?=.)/gm, '  ')}`.replaceAll(
          '\n',
          '\r\n',
        ),
        'option-unknown 5:29-33 BasketOptions has no option gone (:2)',
      ],
    },
    tell,
  );
});

test('a page is read as a person reads it', () =>
  expectOfDocs({
    'an earlier fence': [ts(IMPORT, BASKET) + ts('basket.sum();'), 'sum'],
    'a name declared again': [ts(IMPORT, BASKET) + ts('const basket = mine();') + ts('basket.sum();'), ''],
    'a name that became a parameter': [
      ts(IMPORT, BASKET) + ts('each((basket) => basket.id);') + ts('basket.sum();'),
      '',
    ],
    'a name that is used as something else': [ts(IMPORT, BASKET) + ts('f(basket.a, basket.b, basket.c);'), ''],
    'a free name': [ts('createBasket({ gone: 1 });'), 'gone'],
    "the page's own": [ts('createBasket({ gone: 1 });') + ts('function createBasket(it) {}'), ''],
    "another library's": [ts("import { createBasket } from 'other';") + ts('createBasket({ gone: 1 });'), ''],
    'the imports of the same file': [
      fence('ts [a.ts]', "import { createBasket } from 'other';") +
        fence('ts [b.ts]', IMPORT) +
        fence('ts [a.ts]', 'createBasket({ one: 1 });') +
        fence('ts [b.ts]', 'createBasket({ two: 1 });'),
      'two',
    ],
    "beside a value of the reader's": [
      ts(ALL, 'cart.route({ tree, one: 1 });') +
        ts("import { mine } from './mine';", 'cart.route({ tree: mine, two: 1 });'),
      'one, two',
    ],
    'one word that fits': [ts(IMPORT, 'shelf.put(); shelf.take(); shelf.dust();'), 'dust'],
    'one word that does not': [ts(IMPORT, 'shelf.dust();'), ''],
    dots: [ts(IMPORT, 'createBasket({', '  ...', '  gone: ...,', '});'), 'gone'],
    'a bare object': [ts('basket: createBasket({ gone: 1 }),', 'other: 2,'), 'gone'],
    'a method': [ts('async load() {', '  return createBasket({ gone: 1 });', '}'), 'gone'],
    'a body': [ts('yield 1;', 'return createBasket({ gone: 1 });'), 'gone'],
    'JSX in ts': [ts("import { Price } from '@acme/cart';", 'const it = <Price gone key="a" />;'), 'gone'],
    'nested values': [ts(IMPORT, 'createBasket({ tax: { vat: 1 }, lines: [{ ean: 1 }] });'), 'vat, ean'],
    'a constant': [ts(ALL, 'cart.presets.loose;'), 'loose'],
    'a callback': [ts(ALL, 'cart.onPay((event) => event.euros);'), 'euros'],
    'groups are apart': [
      fence('ts group=a', IMPORT, BASKET) + fence('ts group=b', 'basket.one();') + fence('ts group=a', 'basket.two();'),
      'two',
    ],
    'no group': [fence('ts group=none', IMPORT, BASKET) + fence('ts group=none', 'basket.one();'), ''],
    'an expected error': [
      ts(IMPORT, '// @ts-expect-error', 'createBasket({ one: 1 });', 'createBasket({ two: 1 });'),
      'two',
    ],
  }));

test('only what the types of the workspace prove is blamed', () =>
  expectOfDocs({
    'a missing field': [ts(IMPORT, 'createBasket({ maxItems: 1 });', 'createBasket();'), ''],
    "the reader's own slip": [ts(IMPORT, 'const own = { a: 1 }; own.b; const n: number = "1"; [].gone;'), ''],
    'a missing export': [ts(ALL, "import { gone } from '@acme/cart';", 'gone({ a: 1 }); cart.lost();'), ''],
    'an unresolved part': [ts(ALL, 'cart.merge({ theirs: 1 }); cart.derive({ theirs: 1 });'), ''],
    "the reader's rows": [ts(ALL, 'cart.rows(mine).map((row) => row.title);', 'cart.sorted((a) => a.title);'), ''],
    'a guessed overload': [ts(ALL, 'cart.until(mine).toBe();'), ''],
    'an interface to add to': [ts(ALL, 'cart.go({ from: 1, scrol: true });'), 'scrol'],
    'a type that the reader registers': [ts(ALL, 'cart.insert({ kind: 1, cuont: 1 });'), 'cuont'],
    'an empty interface over defaults': [ts(ALL, 'cart.buyer().role; cart.buyer().emial;'), 'emial'],
    "a choice among the reader's values": [ts(ALL, "new cart.Flow().after('pay');", 'new cart.Flow().after(1);'), '1'],
    'a value that says it is wrong': [ts(IMPORT, "createBasket({ currency: 'invalid' });"), ''],
    "an import above that hides the platform's name": [
      ts("import { Node } from '@acme/cart';", 'Node.gone;') + ts('Node.TEXT_NODE;'),
      'gone',
    ],
    'a name that another library has too': [
      ts("import { createBasket } from 'other';") +
        ts(IMPORT, 'createBasket({ gone: 1 });') +
        ts('createBasket({ theirs: 1 });'),
      'gone',
    ],
    'a word that the page never imports': [ts(IMPORT, 'go({}, 2);', 'onPay(() => {}, 2);'), 'onPay'],
    'a swap of letters': [ts(ALL, 'cart.go({ scorll: true });'), 'scorll'],
    'many options beside an interface to add to': [ts(ALL, 'cart.setUp({ gone: 1 }).theirs;'), 'gone'],
    'a signature that depends on types': [ts(ALL, 'cart.serve()(1);'), ''],
    'a subclass without its constructor': [
      ts(ALL, 'class Own extends cart.Till { copy() { return new Own(1, 2); } }', 'new cart.Till("a", 2);'),
      'Till',
    ],
    'a type that is not imported': [ts(IMPORT, 'function f(items: LineItem[]) { items.map((it) => it.urgent); }'), ''],
    'a function that the page writes to register': [
      ts(ALL, 'const wrap: cart.Action = () => {};') +
        ts('const ship: cart.Action = function () { await post; }') +
        ts(IMPORT, BASKET, 'basket.wrap(); basket.ship(); basket.sum();'),
      'sum',
    ],
    'any key': [ts(ALL, 'cart.open({ theirs: 1 });'), ''],
    'a global': [ts(ALL, 'window.theirs;'), ''],
    'a placeholder': [ts(IMPORT, "createBasket({ myOption: 1, currency: '...' });"), ''],
    'what the page adds': [
      ts("declare module '@acme/cart' { interface Basket { sum(): 1 } }") +
        ts(IMPORT, BASKET, 'basket.sum().x; basket.count();'),
      'count',
    ],
    'what the page extends it with': [ts(IMPORT, BASKET, 'basket.extend({ sum() {} }); basket.sum();'), 'extend'],
    'options added to an absent library': [ts(ALL, 'cart.configure({ plugins: [], cart: { gone: 1 } });'), 'gone'],
  }));

test("the doc's project, imports and path settle which package a name is from", () => {
  const rival = (name) =>
    library(name, {
      'src/index.ts': `export const other = 1, Price = 1; export function createBasket(options: { ${name}: 1 }) {}`,
    });
  const call = ts('createBasket({ maxItems: 1, kiosk: 1 });');
  return expectOfDocs(
    {
      'packages/cart/README.md': [call, 'kiosk'],
      'packages/kiosk/README.md': [call, 'maxItems'],
      'docs/kiosk/use.md': [call, 'maxItems'],
      'docs/imported.md': [ts("import { other } from '@acme/kiosk';") + call, 'maxItems'],
      'docs/twins.md': [
        call + ts("import { Price } from '@acme/cart';") + ts("import { Price } from '@acme/kiosk';") + call,
        'kiosk, maxItems',
      ],
      'docs/unsettled.md': [call, ''],
      'docs/kiosk/both.md': [ts("import { Price } from '@acme/cart';") + call, ''],
    },
    words,
    rival('kiosk'),
  );
});

test('a page that imports nothing may mean any adapter, if each has its own thing of that name', () => {
  const till = (name, source) => library(name, { 'src/index.ts': source });
  const adapter = 'export declare function openTill(id: string): void;';
  return expectOfDocs(
    {
      'docs/till/any.md': [ts("openTill('a');"), ''],
      'docs/till/own.md': [ts("shutTill('a');"), "'a'"],
      'docs/till/imported.md': [ts("import { shutTill } from '@acme/till';", "openTill('a');"), "'a'"],
    },
    words,
    till(
      'till',
      lines(...['openTill', 'shutTill'].map((name) => `export declare function ${name}(id: number): void;`)),
    ),
    till('vue', adapter),
    till('svelte', adapter),
  );
});

test('an import in one tab says nothing of a later tab, where the page has another', () => {
  const tab = (label, ...code) => `<Tab value="${label}">\n\n${ts(...code)}\n</Tab>\n\n`;
  const imports = tab('Full', IMPORT) + tab('The mini', "import { createBasket } from '@acme/mini';");
  return expectOfDocs(
    {
      tabs: [
        imports + tab('Full', 'createBasket({ maxItems: 1 });') + tab('The mini', 'createBasket({ gone: 1 });'),
        'gone',
      ],
    },
    words,
    library('mini', { 'src/index.ts': 'export declare function createBasket(options: { size?: 1 }): void;' }),
  );
});

test('an import from above is in doubt where the page also takes the name from another entry point', () =>
  expectOfDocs(
    {
      both: [
        ts("import { serve } from '@acme/till/server';") +
          ts("import { serve } from '@acme/till';", 'serve.gone;') +
          ts('serve.port;'),
        'gone',
      ],
    },
    words,
    library(
      'till',
      {
        'src/index.ts': 'export declare const serve: { start(): void };',
        'src/server.ts': 'export declare const serve: { port: 1 };',
      },
      { exports: { '.': './dist/index.js', './server': './dist/server.js' } },
    ),
  ));

test('a variable that the page makes with two packages may be of either', () => {
  const mini = ts("import { createBasket } from '@acme/mini';", 'const basket = createBasket();', 'basket.gone();');
  return expectOfDocs(
    { both: [ts(IMPORT, BASKET) + mini + ts('basket.total();'), 'gone'] },
    words,
    library('mini', { 'src/index.ts': 'export declare function createBasket(): { size: 1 };' }),
  );
});

test("pages around the folder of the workspace's version are about another", () =>
  expectOfDocs({ 'docs/a.md': [ts(IMPORT, 'createBasket({ gone: 1 });'), ''], 'docs/v1/a.md': ['', ''] }));

test("a package's build for one platform is not the one that is compiled", () =>
  expectOfDocs(
    { 'for Node': [ts("import { setLevel } from '@acme/log';", "setLevel('a'); setLevel('a', 2);"), 'setLevel'] },
    words,
    library(
      'log',
      {
        'src/index.ts': 'export function setLevel(name: string) {}',
        'src/browser.ts': 'export function setLevel(a: 1, b: 2, c: 3) {}',
      },
      { exports: { browserSource: './src/browser.ts', types: './dist/index.d.ts' } },
    ),
  ));

test("in an adapter's section, a name is that adapter's", () => {
  const adapter = (name, parameters) =>
    library(
      name,
      { 'src/index.ts': `export declare function useCart(${parameters}): void;` },
      { exports: './dist/index.js' },
    );
  const imports = ['react', 'vue'].map((name) => ts(`import { useCart } from '@acme/${name}';`));
  const tab = (label, code) => lines(`<TabItem value="${label}">`, '', ts(code), '</TabItem>');
  const page = (...tabs) =>
    [...imports, lines('<Tabs groupId="framework">', '<Icon name="vue" />'), ...tabs, '</Tabs>'].join('\n');
  return expectOfDocs(
    {
      right: [page(tab('React', 'useCart(1);'), tab('vue', 'useCart(1, 2);')), ''],
      wrong: [page(tab('react', 'useCart(1, 2);')), 'useCart'],
      'a label of no package': [page(tab('other', 'useCart(1, 2);')), ''],
    },
    words,
    adapter('react', 'a: number'),
    adapter('vue', 'a: number, b: number'),
  );
});

test('a member that a plugin adds is no fault, except in the doc of a package that does not bring the plugin', () => {
  const source =
    "import '@acme/cart';\ndeclare module '@acme/cart' {\n  interface BasketOptions { coupon?: string }\n  interface Basket extends Gifts {}\n}\ninterface Gifts { wrap(): void }\n";
  const doc = ts(IMPORT, 'createBasket({ coupon: "a" }).coupon;', 'createBasket({}).wrap();');
  return expectOfDocs(
    {
      'docs/coupons.md': [doc, 'coupon'],
      'packages/plugin/README.md': [doc, 'coupon'],
      'packages/cart/README.md': [doc, 'coupon, coupon, wrap'],
    },
    words,
    library('plugin', { 'src/index.ts': source }, { exports: './dist/index.js', dependencies: { '@acme/cart': '*' } }),
  );
});

test("a member of another package's variant of a class is no fault", () => {
  const source = lines(
    "import { Basket } from '@acme/cart';",
    'export class SqlBasket<T = 1> extends Basket {',
    '  async query() {}',
    '}',
  );
  const sql = library(
    'sql',
    { 'src/index.ts': source },
    { exports: './dist/index.js', peerDependencies: { '@acme/cart': '*' } },
  );
  return expectOfDocs({ variant: [ts(IMPORT, BASKET, 'basket.query(); basket.sum();'), 'sum'] }, words, sql);
});

describe('members and overloads that the types do not show', () => {
  const source = lines(
    "import type Server from 'server';",
    'export interface Generated {}',
    'interface Plain { user: { id: string } }',
    'type Types = keyof Generated extends never ? Plain : Generated & Omit<Plain, keyof Generated>;',
    "type User = Types['user'];",
    'export declare function who(): { session?: 1 } & User;',
    "export declare function plain(): Plain['user'];",
    'export class Pool { constructor(names: string[]) { for (const name of names) this[name] = 1; } close() {} }',
    'interface Features {',
    '  sort: {',
    '    getSortedRows(): void;',
    '  };',
    '}',
    'export declare function grid<F>(features: F): { getRows(): void } & (F extends 1 ? Features[F] : {});',
    'export declare function join(binding: Server): { id: string };',
    'export declare function join(url: string): { id: string; address: string };',
    "export declare function app(): Omit<Server, 'listen'> & { use(path: string, service: object): void };",
    'export declare function viewer(options: Partial<unknown> & { route?: string }): void;',
    'export declare function field(options: { schema?: string[] } & { schema?: { uri: string } }): void;',
    'export declare function keep(options: { store: () => void }): void;',
    'export default class Sizes { static of() {} }',
  );
  const KIT = library('kit', { 'src/index.ts': source }, { exports: './dist/index.js', dependencies: { server: '1' } });
  const docs = (cases) =>
    Object.fromEntries(
      Object.entries(cases).map(([name, [code, told]]) => [
        name,
        [ts("import * as kit from '@acme/kit';", code), told],
      ]),
    );

  test('are no fault', () =>
    expectOfDocs(
      docs({
        'of a type that the reader registers': ['kit.who().roles;', ''],
        'that a class gives itself': ['new kit.Pool([]).hello();', ''],
        'of a feature that the reader may choose': ['kit.grid({}).getSortedRows();', ''],
        'of an overload that an unresolved one hides': ["kit.join('url').address;", ''],
        'of an unresolved part': ['kit.app().use(middleware);', ''],
        'of a type that was left blank': ["kit.viewer({ theme: 'dark' });", ''],
        'of one of two declarations': ["kit.field({ schema: { uri: 'a' } });", ''],
        'that a comment stands for': ['kit.keep({ store: { /* ... */ } });', ''],
        'of a compiled module': ["import Sizes from '@acme/kit';\nnew Sizes.default();", ''],
      }),
      words,
      KIT,
    ));

  test('leave their neighbours to be found', () =>
    expectOfDocs(
      docs({
        'a type that is the same for everyone': ['kit.plain().roles;', 'roles'],
        'a slip in a class that adds to itself': ['new kit.Pool([]).clsoe();', 'clsoe'],
        'a slip beside a feature': ['kit.grid({}).getRow();', 'getRow'],
        'a member of no overload': ["kit.join('url').port;", 'port'],
        'a real object for a function': ['kit.keep({ store: { id: 1 } });', '{ id: 1 }'],
      }),
      words,
      KIT,
    ));

  test("a default export goes by the example's name for it", () =>
    expectOfDocs(
      docs({ class: ["import Sizes from '@acme/kit';\nSizes.inBytes();", 'Sizes has no member inBytes'] }),
      ({ findings }) => findings.map(({ evidence }) => evidence.replace(/ \(.*/, '')),
      KIT,
    ));
});

test('installed types find more, and their absence is said', async () => {
  const workspace = plainWorkspace(CART, {
    'README.md': ts(ALL, 'cart.merge({ theirs: 1, gone: 1 });', 'cart.totals().gross;'),
  });
  const bare = await run(workspace);
  expect([words(bare, 'README.md'), bare.hints]).toEqual([['gross'], [expect.stringContaining('not installed')]]);
  workspace.write({
    'node_modules/bundler/package.json': json({ name: 'bundler', version: '1.0.0', types: 'index.d.ts' }),
    'node_modules/bundler/index.d.ts': 'export interface Base { theirs?: 1 }\nexport interface Config {}\n',
  });
  const installed = await run(workspace);
  expect([words(installed, 'README.md'), installed.hints]).toEqual([['gone', 'gross'], []]);
});

test('it advises unless told to block, counts what it checked, and says why not the rest', async () => {
  const wrong = 'createBasket({ gone: 1 });';
  const fences = [
    ts(IMPORT, wrong),
    ts(BASKET),
    ts('alert(1);'),
    ts('if (} {'),
    fence('ts ignore', wrong),
    fence('ts validate=none', wrong),
    fence('ts twoslash', '// @errors: 2353', wrong),
    fence('sh', 'ls'),
  ];
  const workspace = plainWorkspace(CART, { 'README.md': fences.join('\n') });
  const report = await run(workspace);
  expect(verdicts(report)).toEqual(['2 STALE_EXAMPLE option-unknown README.md:3']);
  expect(coverageOf(report)[1]).toContain('7 references, 5 unverifiable. 2 examples checked.');
  expect(report.references.map(({ verdict, evidence }) => evidence ?? verdict)).toEqual([
    'option-unknown',
    'resolved',
    'it uses no workspace package whose source is known',
    'it does not parse as TypeScript or JavaScript',
    expect.stringContaining('info string'),
    expect.stringContaining('info string'),
    expect.stringContaining('has errors'),
  ]);
  workspace.write({ 'nx-stale.json': json({ tiers: { STALE_EXAMPLE: 1 } }) });
  expect(verdicts(await run(workspace))).toEqual(['1 STALE_EXAMPLE option-unknown README.md:3']);
});

describe('history', () => {
  const source = (option, method, more = '') =>
    library('till', {
      'src/index.ts': lines(
        'export interface Options {',
        `  ${option}?: number;`,
        more,
        '}',
        'export class Till {',
        `  ${method}(): number { return 1 + 2; }`,
        '}',
        'export function openTill(options: Options) {',
        `  console.log(options.${option});`,
        '  return new Till();',
        '}',
      ),
    });

  test('names the commit, and a rename is safe only if the example then has no new error', async () => {
    const doc = ts(
      "import { openTill } from '@acme/till';",
      'const limit = 1;',
      'openTill({ limit }).sum();',
      "openTill({ limit: 'none' });",
      'openTill({ limit: 1, cap: 2 });',
      'openTill({ quiet: true });',
    );
    const repo = repository({ ...ROOT, ...source('limit', 'sum', '  quiet?: boolean;'), 'README.md': doc });
    const removal = repo.commit(source('limit', 'sum')).slice(0, 7);
    const rename = repo.commit(source('cap', 'total')).slice(0, 7);
    const { findings } = await run(repo);
    expect(
      findings.map(({ line, evidence, repair }) => [
        line,
        evidence.split('; ')[1],
        repair.kind,
        repair.edits?.[0].text,
      ]),
    ).toEqual([
      [4, `it was renamed to cap in ${rename}`, 'safe', 'cap: limit'],
      [4, `it was renamed to total in ${rename}`, 'safe', 'total'],
      [5, `it was renamed to cap in ${rename}`, 'suggested', 'cap'],
      [6, `it was renamed to cap in ${rename}`, 'suggested', 'cap'],
      [7, `it was removed in ${removal}`, 'manual', undefined],
    ]);
    expect(repo.cli(['fix', '--yes']).stderr).toBe('');
    expect(repo.read('README.md')).toBe(doc.replace('{ limit }).sum', '{ cap: limit }).total'));
  });
});
