// Reasons why an import that finds nothing in the tree may be right all the same.
import { groupBy } from '../../base/collections.ts';
import { ancestorsOf, childOf, isWithin, nameOf, relativePath } from '../../base/paths.ts';
import { decode } from '../../base/text.ts';
import { isContributorsDoc } from '../../checks/contributors.ts';
import { readDoc } from '../../checks/docs.ts';
import type { EntryExports } from '../../code/exports.ts';
import { bytesAt, isInstalled, isShipped, jsonAt } from '../../code/files.ts';
import { packageAt } from '../../code/packages.ts';
import { isScript } from '../../code/parse.ts';
import { splitSpecifier } from '../../code/subpath-map.ts';
import type { Context } from '../../context/context.ts';
import { memoized, narrowQuestion } from '../../workspace/memoized.ts';
import { dependenciesIn } from './packages.ts';
import type { Use } from './uses.ts';

const STAND_IN = /^(?:foo|bar|baz|qux|something|anything|everything|whatever|stuff|named|etc|[xyz]|xyz|abc)$/i;
const KIND = '(?:component|export|feature|function|hook|icon|module|package|plugin|type|util(?:ity)?)';
const NAMES_ITS_KIND = new RegExp(
  `^(?:${KIND}[-_]?(?:name|[a-c\\d])|(?:new|named|another)[-_]?${KIND}|component)$`,
  'i',
);

/** A word that the reader is meant to replace. */
export const isStandIn = (word: string): boolean =>
  STAND_IN.test(word) || /^(?:[Mm]y|[Yy]our|[Ss]ome)[A-Z_-]|[Xx]{3}/.test(word) || NAMES_ITS_KIND.test(word);

/** Whether a version range or a tag cannot mean the workspace's package. Before 1.0, the minor number counts too. */
function isAnotherVersion(range: string, own: string | undefined): boolean {
  const [, major, minor] = /^[\^~v]?(\d+)(?:\.(\d+)|\.x|$)/.exec(range) ?? [];
  const [ownMajor, ownMinor] = own?.split('.') ?? [];
  if (major === undefined) return range.startsWith('npm:');
  return major !== ownMajor || (major === '0' && minor !== undefined && minor !== ownMinor);
}

/** The nearest package.json around the doc that depends on the package. */
function dependencyAround(
  { workspace }: Context,
  file: string,
  name: string,
): { dir: string; range: string } | undefined {
  for (const dir of ancestorsOf(file)) {
    const range = dependenciesIn(jsonAt(workspace, childOf(dir, 'package.json')))[name];
    if (typeof range === 'string') return { dir, range };
  }
  return undefined;
}

const isOutsideOf = (file: string, dir: string): boolean =>
  !isInstalled(`${dir}/`) && (dir === '.' || !isWithin(file, dir));

/** A docs site may run on an old release of the very package that its pages describe. */
export function caveatAbout(context: Context, file: string, dir: string, name: string): string | undefined {
  const { range } = (isOutsideOf(file, dir) && dependencyAround(context, file, name)) || {};
  const { version } = packageAt(context.workspace, dir);
  if (range !== undefined && isAnotherVersion(range, version))
    return `this project depends on ${name}@${range}, which is not the workspace's`;
  const current = docsOfVersion(context, file, dir);
  return current && `${current} is about the workspace's version, so this doc may be about an older one`;
}

/** A site may keep the pages of its next major version in a folder, and those of the released one around it. */
export function docsOfVersion({ workspace }: Context, file: string, home: string): string | undefined {
  const folders = isOutsideOf(file, home) ? ancestorsOf(file).filter((dir) => nameOf(dir) === 'docs') : [];
  return folders
    .map((dir) => `${dir}/v${Number.parseInt(packageAt(workspace, home).version ?? '', 10)}`)
    .find((dir) => workspace.resolve(dir).kind === 'directory');
}

const ALIAS = /"([\w@./-]{1,214})":\s*"(npm:[^"\n]+)/g;
const WITH_VERSION = / (@?[\w./-]{1,214})@([^\s'"]+)/g;

/** The versions that a doc has its reader install, as `"name": "npm:fork"` and `npm i name@3` do, by package. */
const versionsInDoc = memoized((context: Context, file: string): Map<string | undefined, RegExpExecArray[]> => {
  const lines = (readDoc(context, file)?.fences ?? []).flatMap(({ text }) => text.split('\n'));
  const found = lines.flatMap((line) => [...line.matchAll(/\b(?:install|i|add) /.test(line) ? WITH_VERSION : ALIAS)]);
  return groupBy(found, ([, name]) => name);
});

const IN_DOCS = /(?:^|\/)(?:docs?|content|pages)\//;

/** A doc or its project may use a published version, and a private app may bear a public package's name. */
function whyItMayBeAnother(context: Context, file: string, dir: string, name: string): string | undefined {
  if (isInstalled(`${dir}/`)) return undefined;
  const { workspace } = context;
  const ranges = (versionsInDoc(context, file).get(name) ?? []).map(([, , range = '']) => range);
  const other = ranges.find((range) => isAnotherVersion(range, packageAt(workspace, dir).version));
  if (other !== undefined) return `the doc has its reader install ${name}@${other}`;
  if (!isOutsideOf(file, dir)) return undefined;
  const dependency = dependencyAround(context, file, name);
  if (dependency)
    return IN_DOCS.test(relativePath(dependency.dir, file)) ? undefined : caveatAbout(context, file, dir, name);
  const isLibrary = name.startsWith('@') || jsonAt(workspace, childOf(dir, 'package.json'))?.exports !== undefined;
  const mayBePublic = packageAt(workspace, dir).isPrivate && !isLibrary;
  return mayBePublic ? `the workspace's ${name} is private, so a public package may be meant` : undefined;
}

/** The text from each `declare module` of this specifier onwards. */
const blocksFor = (specifier: string, text: string): string[] =>
  [...text.matchAll(/\bdeclare\s+module\s+['"]([^'"\n]+)/g)].flatMap(({ 1: name, index }) =>
    name === specifier ? text.slice(index) : [],
  );

const declares = (block: string, name: string): boolean =>
  [...block.matchAll(/\b(?:interface|type|const|let|function|class|enum|namespace)\s+([\w$]+)/g)].some(
    (it) => it[1] === name,
  );

const fencesWith = memoized((context: Context, file: string, word: string): string[] =>
  (readDoc(context, file)?.fences ?? []).map(({ text }) => text).filter((text) => text.includes(word)),
);

const declaredInDoc = (context: Context, file: string, specifier: string): string[] =>
  fencesWith(context, file, 'declare module').flatMap((text) => blocksFor(specifier, text));

const SHOWS_HOW = 'the doc shows how to add it';
const ADDITION = /\bexport (?:async )?(?:(?:function|const|class|interface|type) |\{ *)([\w$]+)|"(\.\/[^"\n]+)":/g;
const FOR_CONTRIBUTORS = /(?:^|\/)(?:contribut\w+|\.(?:agents|claude|cursor|github))\//;

/** The exports and subpaths that a guide for contributors makes up, and may go on to use. */
const addedInGuide = memoized((context: Context, file: string): Set<string | undefined> => {
  const isGuide = FOR_CONTRIBUTORS.test(file) || isContributorsDoc(context, file);
  const fences = isGuide ? (readDoc(context, file)?.fences ?? []) : [];
  return new Set(
    fences.flatMap(({ text }) => [...text.matchAll(ADDITION)].map(([, name, subpath]) => name ?? subpath)),
  );
});

/** The first of the package's scripts that holds this text and passes the test. */
const findScript = (
  { workspace }: Context,
  dir: string,
  text: string,
  test: (source: string) => boolean,
): string | undefined =>
  workspace.glob('**/*', dir).find((file) => {
    const bytes = isScript(file) && isShipped(relativePath(dir, file)) ? bytesAt(workspace, file) : undefined;
    return bytes?.includes(text) && test(decode(bytes));
  });

/** The file that names a specifier other than to import it, as a bundler's plugin does with a virtual module. */
const fileThatSupplies = narrowQuestion('virtual module', (context: Context, dir: string, specifier: string) =>
  findScript(context, dir, specifier, (source) => {
    const pieces = source.split(specifier);
    return pieces.slice(1).some((after, at) => {
      const before = pieces[at]?.slice(-20) ?? '';
      return /^['"]/.test(after) && /['"]$/.test(before) && !/\b(?:from|import|require)[\s(]*['"]$/.test(before);
    });
  }),
);

/** The file whose `declare module` block adds the name to an entry point. */
const fileThatAdds = narrowQuestion('added export', (context: Context, dir: string, specifier: string, name: string) =>
  findScript(context, dir, 'declare module', (source) => blocksFor(specifier, source).some((it) => declares(it, name))),
);

export function doubtAboutEntry(context: Context, file: string, dir: string, use: Use): string | undefined {
  const specifier = use.specifier.text;
  const segments = specifier.slice(use.name.length).split('/');
  if (/[<>{}[\]*$…]|\.\.\.|\/path\/to\/|\/[A-Z_]{4,}(?:\/|$)|\/[@:]\w/.test(specifier) || segments.some(isStandIn))
    return 'it is a placeholder';
  if (declaredInDoc(context, file, specifier).length > 0) return 'the doc declares this module';
  if (addedInGuide(context, file).has(splitSpecifier(specifier).subpath)) return SHOWS_HOW;
  const another = whyItMayBeAnother(context, file, dir, use.name);
  if (another !== undefined || isInstalled(`${dir}/`) || specifier === use.name) return another;
  const supplier = fileThatSupplies(context, dir, specifier);
  return supplier && `${supplier} names it, so it may be a virtual module`;
}

export function doubtAboutName(
  context: Context,
  file: string,
  dir: string,
  use: Use,
  { isEsm, names, open }: EntryExports,
  name: string,
): string | undefined {
  if (open !== undefined) return open;
  if (isStandIn(name)) return 'it is a placeholder';
  if (name === 'default' && (!isEsm || use.form === 'require'))
    return 'the default export of CommonJS is the whole module';
  // Bundlers can make a default export the whole of a CommonJS module.
  const isUnwrapped = names.includes('default') && (use.form === 'require' || (!isEsm && names.length === 1));
  if (isUnwrapped) return 'it may be a member of the default export';
  const specifier = use.specifier.text;
  // `export {}` often holds the place of a file that a generator or the build writes.
  if (names.length === 0 && specifier !== use.name) return 'the entry exports nothing, so a tool may fill it';
  if (declaredInDoc(context, file, specifier).some((block) => declares(block, name)))
    return 'the doc adds it to the module';
  if (addedInGuide(context, file).has(name)) return SHOWS_HOW;
  const adder = isInstalled(`${dir}/`) ? undefined : fileThatAdds(context, dir, specifier, name);
  return adder === undefined ? whyItMayBeAnother(context, file, dir, use.name) : `${adder} adds it to the module`;
}
