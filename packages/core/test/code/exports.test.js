import { expect, test } from 'vitest';
import { library, plainWorkspace } from '../../../../tools/testing/packages.js';
import { json, lines } from '../../../../tools/testing/repository.js';
import { workspaceFolderOf } from '../../src/code/entries.ts';
import { declarationOf, exportsOfEntry } from '../../src/code/exports.ts';
import { splitSpecifier } from '../../src/code/subpath-map.ts';
import { openContext } from '../../src/engine/open.ts';

const exporting = (...names) => lines(...names.map((name) => `export const ${name} = 1;`));
const source = (text, more = {}) => [{ 'src/index.ts': text, ...more }];
const script = (text, more = {}) => [{ 'index.js': text, ...more }, { main: 'index.js' }];
const A = { 'src/index.ts': exporting('a') };

/** The subpath, what it gives, and the package's files and manifest. A list that ends in `…` is open. */
const CASES = {
  'every form of export': [
    '',
    'A B C D E default f g n',
    ...source(
      lines(
        'export class A {} export type B = 1; export enum C {} export namespace D { export const inner = 1 }',
        'interface Own {} export type { Own as E }; export const { f, x: [g] } = o;',
        "export * as n from 'absent'; export default 1;",
      ),
    ),
  ],
  'stars in a circle, which pass no default on': [
    '',
    'a b',
    ...source("export * from './b.js'; export const a = 1;", {
      'src/b/index.tsx': '',
      'src/b.ts': "export * from '.'; export const b = 1; export default b;",
    }),
  ],
  'a star from another package': ['', 'shared', ...source("export * from '@acme/shared';")],
  'a star from an installed package': ['', 'installed', ...source("export * from 'dependency';")],
  'a star from an absent package': ['', 'a …', ...source("export * from 'absent'; export const a = 1;")],
  'a star from a generated file': ['', '…', ...source("export * from './generated/names';")],
  'a star through an alias': [
    '',
    'b',
    ...source("export * from '@/b';", {
      'src/b.ts': exporting('b'),
      'tsconfig.json': json({ compilerOptions: { paths: { '@/*': ['./src/*'] } } }),
    }),
  ],
  'a star through "imports"': [
    '',
    'b',
    { 'src/index.ts': "export * from '#b';", 'src/b.ts': exporting('b') },
    { exports: './dist/index.js', imports: { '#b': './dist/b.js' } },
  ],
  'output folders with an underscore': ['', 'a', { 'index.ts': exporting('a') }, { exports: './_esm/index.js' }],
  'a syntax error': ['', '…', ...source('export const = ;')],
  'a BOM and CRLF': ['', 'a', ...source('\uFEFFexport const a = 1;\r\n')],
  'UTF-16': ['', 'a', ...source(Buffer.from('\uFEFFexport const a = 1;', 'utf16le'))],
  'a second config with one entry': [
    '',
    'a',
    {
      ...A,
      'src/config.ts': exporting('config'),
      'rollup.config.js': "export default [{ input: { index: 'src/index.ts' } }, { input: 'src/config.ts' }];",
    },
  ],
  'an entry with a folder of its own': [
    '/stdio',
    'b',
    {
      'src/tool/io/index.ts': exporting('b'),
      'tsup.config.ts': "export default { entry: ['src/tool/io/index.ts'], format: ['esm'], outDir: 'dist/stdio' };",
    },
    { exports: { './stdio': './dist/stdio/index.js' } },
  ],
  'built beside its source': ['', 'a', { 'index.ts': exporting('a') }, { main: 'index.cjs', types: 'index.d.ts' }],
  'every condition': [
    '',
    'a server',
    { ...A, 'src/server.ts': exporting('server') },
    {
      exports: {
        'react-server': './dist/esm/server.js',
        import: { types: './dist/esm/index.d.ts' },
        require: './dist/cjs/index.cjs',
      },
    },
  ],
  'a condition with no source': ['', 'a …', A, { exports: { browser: './dist/web.js', default: './dist/index.js' } }],
  'main and types': ['', 'a', A, { main: 'lib/index.cjs.js', types: 'lib/index.d.ts' }],
  'the folders of the tsconfig': [
    '',
    'b',
    {
      'code/index.ts': exporting('b'),
      'tsconfig.build.json': '{ "compilerOptions": { "rootDir": "code", "outDir": "js" }, } // built',
    },
    { main: 'js/index.js' },
  ],
  'the folder that a tsconfig with no rootDir includes': [
    '/vite',
    'b',
    {
      ...A,
      'vite/index.ts': exporting('b'),
      'tsconfig.vite.json': json({ compilerOptions: { outDir: './dist/vite' }, include: ['vite/**/*'] }),
    },
    { exports: { '.': './dist/index.js', './vite': './dist/vite/index.js' } },
  ],
  'but not one that a config for tests includes': [
    '',
    'a',
    {
      ...A,
      'e2e/index.ts': exporting('b'),
      'tsconfig.e2e.json': json({ extends: './tsconfig.json', include: ['e2e'] }),
      'tsconfig.json': json({ compilerOptions: { outDir: 'dist' }, include: ['src'] }),
    },
    { main: 'dist/index.js' },
  ],
  "a bundler's entries, beside a file that is named like the output": [
    '',
    'a b',
    {
      ...A,
      'src/public.ts': exporting('b'),
      'tsup.config.ts': "export default { entry: { index: 'src/public.ts' } };",
    },
  ],
  "a build command's entry": [
    '',
    'b',
    { 'src/main.ts': exporting('b') },
    { main: 'dist/index.js', scripts: { build: 'rm -r dist && esbuild src/main.ts --outfile=dist/index.js' } },
  ],
  'a subpath that is named like an output folder': [
    '/types',
    '…',
    A,
    { exports: { './types': './dist/types/index.js' } },
  ],
  'a subpath that is not exported': ['/b', 'missing', { ...A, 'src/b.ts': '' }],
  'a subpath that Nx may add to the exports': [
    '/b',
    'unknown',
    { ...A, 'project.json': '{ "targets": { "build": { "options": { "generateExportsField": true } } } }' },
  ],
  'a file that only passes on the build of its own name': [
    '/b',
    '…',
    { 'b.d.ts': "export * from './dist/b';" },
    { exports: { './b': './dist/b.d.ts' } },
  ],
  "an Ember addon's main": [
    '',
    'unknown',
    { 'index.js': 'module.exports = { name: 1 };', 'addon/index.ts': exporting('a') },
    { keywords: ['ember-addon'] },
  ],
  'a subpath that only the published manifest has': [
    '/b',
    'b',
    { 'src/b.ts': exporting('b') },
    { exports: './src/index.ts', publishConfig: { exports: { './b': './dist/b.js' } } },
  ],
  'a pattern': [
    '/icons/b',
    'b',
    { 'src/icons/b.tsx': exporting('b') },
    { exports: { './icons/*': './dist/icons/*.js' } },
  ],
  'a pattern with no such source': [
    '/icons/c',
    'missing',
    { 'src/icons/b.tsx': '' },
    { exports: { './icons/*': './dist/icons/*.js' } },
  ],
  'a pattern over generated files': ['/icons/c', 'unknown', A, { exports: { './icons/*': './dist/icons/*.js' } }],
  'a pattern over a flattened build': [
    '/c',
    'unknown',
    { ...A, 'src/parts/c.ts': '' },
    { exports: { './*': './dist/*.js' } },
  ],
  'a pattern that is switched off': [
    '/in/b',
    'missing',
    { 'in/b.js': '' },
    { exports: { './*': './*.js', './in/*': null } },
  ],
  'a deep import with no "exports"': ['/dist/b', 'b', { 'src/b.ts': exporting('b') }, { main: 'dist/index.js' }],
  'a deep import that a build may write': ['/b', 'unknown', A, { main: 'dist/index.js' }],
  'a deep import into a package with no build': ['/b', 'missing', ...script('')],
  CommonJS: [
    '',
    'a b c default',
    ...script("module.exports = { a, ...require('./b') }; module.exports.c = 1;", { 'b.js': 'exports.b = 1;' }),
  ],
  'CommonJS that is worked out': ['', 'a default …', ...script('exports.a = 1; for (const k of keys) exports[k] = 1;')],
  'CommonJS that is a function': ['', 'default …', ...script('module.exports = function () {};')],
  'a file that is no module': ['', '…', ...script('// A plugin supplies this.')],
  'types in comments': [
    '',
    'Done Options a',
    ...script('/** @typedef {{ b: 1 }} Options */ /** @callback Done */ export const a = 1;'),
  ],
  'a declaration file, which exports all that it declares': [
    '',
    'Own a b',
    ...script(exporting('a'), { 'index.d.ts': 'interface Own {} export declare const b: 1;' }),
  ],
  'a declaration file with `export =`': [
    '',
    'default …',
    { 'index.d.ts': 'declare namespace n {} export = n;' },
    { types: 'index.d.ts' },
  ],
  'a block that is declared for another specifier': [
    '',
    '…',
    { 'index.d.ts': "declare module 'other' { const a: 1 }" },
    { types: 'index.d.ts' },
  ],
  'a declaration file that passes the build on': [
    '',
    'a',
    { ...A, 'index.d.ts': "export * from './dist/index.js';" },
    { types: 'index.d.ts' },
  ],
};

async function open(...sets) {
  const context = await openContext({ root: plainWorkspace(...sets).root });
  const entryOf = (specifier) =>
    exportsOfEntry(context, workspaceFolderOf(context, splitSpecifier(specifier).name), specifier);
  const told = (specifier) => {
    const { status, names, open: why } = entryOf(specifier);
    return status === 'found' ? [...names, ...(why ? ['…'] : [])].join(' ') : status;
  };
  return { context, entryOf, told };
}

test('a bundle that is named after its package and subpath, with dots or dashes, is built from their source', async () => {
  const exports = { '.': './dist/acme.cart.d.mts', './tax': './dist/acme-cart-tax.esm.js', './x': './dist/acme.y.js' };
  const files = { ...A, 'src/tax.ts': exporting('tax'), 'src/x.ts': exporting('x') };
  const { told } = await open(library('cart', files, { exports }));
  expect(['', '/tax'].map((subpath) => told(`@acme/cart${subpath}`))).toEqual(['a', 'tax']);
  expect(told('@acme/cart/x')).not.toBe('x');
});

test('an entry point is traced to its source, and its list is complete only where that is certain', async () => {
  const rows = Object.entries(CASES);
  const { told } = await open(
    library('shared', { 'src/index.ts': exporting('shared') }),
    {
      'node_modules/dependency/package.json': json({ name: 'dependency', version: '1.0.0', types: 'index.d.ts' }),
      'node_modules/dependency/index.d.ts': 'export declare const installed: 1;',
    },
    ...rows.map(([, [, , files, manifest]], at) => library(`p${at}`, files, manifest)),
  );
  expect(Object.fromEntries(rows.map(([name, [subpath]], at) => [name, told(`@acme/p${at}${subpath}`)]))).toEqual(
    Object.fromEntries(rows.map(([name, [, expected]]) => [name, expected])),
  );
});

test('a `declare module` block gives the names of its own specifier', async () => {
  const types = lines(
    "declare module '@acme/cart' { interface Card {} export { b as c } }",
    "declare module '@acme/cart/more' { export * from 'x' }",
  );
  const exports = { '.': { types: './types.d.ts', default: './src/index.ts' }, './more': './types.d.ts' };
  const { told } = await open(library('cart', { ...A, 'types.d.ts': types }, { exports }));
  expect([told('@acme/cart'), told('@acme/cart/more')]).toEqual(['Card a c', '…']);
});

test('a project of Nx with no package.json is found by the paths of the root tsconfig', async () => {
  const paths = { '@shop/ui': ['libs/ui/src/index.ts'], react: ['libs/ui/src/index.ts'] };
  const { context, told } = await open({
    'tsconfig.base.json': json({ compilerOptions: { paths } }),
    'libs/ui/project.json': json({ name: 'ui' }),
    'libs/ui/src/index.ts': exporting('a'),
  });
  expect([told('@shop/ui'), told('@shop/ui/b'), workspaceFolderOf(context, 'react')]).toEqual([
    'a',
    'missing',
    undefined,
  ]);
});

test('a name is followed to the file that declares it', async () => {
  const { context, entryOf } = await open(
    library('cart', {
      'src/index.ts': lines(
        "import main from './b'; export { main };",
        "export { b as renamed, type K as OnlyType } from './b'; export * from './b'; export { z } from 'zod';",
      ),
      'src/b.ts':
        'export declare const b: 1; export class K {} interface I {} export { I }; export default function run() {}',
    }),
  );
  const { files, names } = entryOf('@acme/cart');
  const told = names.map((name) => {
    const { file, local, isType } = declarationOf(context, files, name);
    return `${name}: ${isType ? 'type ' : ''}${local} in ${file.replace('packages/cart/src/', '')}`;
  });
  expect(told).toEqual([
    'I: type I in b.ts',
    'K: K in b.ts',
    'OnlyType: type K in b.ts',
    'b: b in b.ts',
    'main: run in b.ts',
    'renamed: b in b.ts',
    'z: z in index.ts',
  ]);
});
