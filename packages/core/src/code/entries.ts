// A package's entry points: from a specifier to the source files behind it, with no build and no install.
import { isRecord, stringsIn } from '../base/collections.ts';
import { childOf, dirOf, joinPath, nameOf, relativePath } from '../base/paths.ts';
import type { Context } from '../context/context.ts';
import { memoized, narrowQuestion } from '../workspace/memoized.ts';
import { ownerOf } from '../workspace/projects.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { filesAt, isFile, isInstalled, jsonAt, withoutScriptEnding } from './files.ts';
import { isPackageName, packageNamed } from './packages.ts';
import { isDeclarationFile, isScript } from './parse.ts';
import { soleBundlerEntry, sourcePathsFor, sourcesOfBuilt } from './sources.ts';
import { exportsMapOf, matchKey, splitSpecifier, type Target, targetsIn, withStar } from './subpath-map.ts';
import { aliasedFiles, rootTsconfig } from './tsconfig.ts';

export interface Entry {
  /** The package has it, provably lacks it, or cannot be judged. */
  status: 'found' | 'missing' | 'unknown';
  /** The sources under every condition. The first is the one that a compiler should read. */
  files: string[];
  /** Why it is missing or unknown. For one that is found, why `files` may not be all. */
  why?: string;
  /** An `import` of it loads an ES module. Of a CommonJS one, the default export is the whole module. */
  isEsm: boolean;
}

type Manifest = Record<string, unknown>;

const absent = (status: 'missing' | 'unknown', why: string): Entry => ({ status, files: [], why, isEsm: false });

/** The folder of the workspace's package of this name, or of the Nx project that the root tsconfig gives this name. */
export const workspaceFolderOf = narrowQuestion(
  'workspace folder',
  (context: Context, name: string): string | undefined => {
    if (!isPackageName(name)) return undefined;
    const { workspace } = context;
    const own = packageNamed(context, name);
    const config = own ? undefined : rootTsconfig(workspace);
    if (!config?.paths || !Object.hasOwn(config.paths.map, name)) return own?.dir;
    const [file] = aliasedFiles(workspace, config, name);
    const project = file === undefined || isDeclarationFile(file) ? undefined : ownerOf(workspace, file);
    // Any other alias may stand in for a third party's package.
    return project && project.root !== '.' && (name.startsWith('@') || project.name === name)
      ? project.root
      : undefined;
  },
);

/** The manifest as it is in the tree, and as pnpm and Yarn publish it. */
function manifestsIn(workspace: Workspace, dir: string, name: string): Manifest[] {
  const manifest = jsonAt(workspace, childOf(dir, 'package.json'));
  if (!manifest || (manifest.name !== name && !isInstalled(`${dir}/`))) return [];
  const published = isRecord(manifest.publishConfig) && !isInstalled(`${dir}/`) ? manifest.publishConfig : {};
  return published.exports ? [manifest, { ...manifest, ...published }] : [manifest];
}

/** The specifiers that the package in `dir` offers. One with a `*` is a pattern. */
export function specifiersOf({ workspace }: Context, dir: string, name: string): string[] {
  const subpaths = manifestsIn(workspace, dir, name).flatMap(({ exports }) =>
    Object.entries(exportsMapOf(exports) ?? { '.': '' }).flatMap(([key, value]) => (value === null ? [] : key)),
  );
  const aliases = subpaths.length > 0 ? [] : Object.keys(rootTsconfig(workspace)?.paths?.map ?? {});
  const own = aliases.filter((alias) => splitSpecifier(alias).name === name);
  return [...new Set([...subpaths.map((subpath) => name + subpath.slice(1)), ...own])];
}

/** What a specifier means in the package that lies in `dir`, which is a workspace's folder or an installed one. */
export const entryOf = memoized(({ workspace }: Context, dir: string, specifier: string): Entry => {
  const { name, subpath } = splitSpecifier(specifier);
  const manifests = manifestsIn(workspace, dir, name);
  const [manifest] = manifests;
  if (!manifest) return aliasEntry(workspace, specifier);
  const place = { workspace, dir, manifest, specifier, subpath };
  const maps = manifests.map(({ exports }) => exportsMapOf(exports));
  const matches = maps.flatMap((map) => {
    const match = map && matchKey(Object.keys(map), subpath);
    const targets = match ? targetsIn(map[match.key]) : [];
    return match && targets.length > 0 ? [{ targets, star: match.star }] : [];
  });
  const [match] = matches;
  if (!match) return maps[0] ? unlistedEntry(place) : entryWithoutMap(place);
  const targets = match.targets.map((target) => ({ ...target, path: withStar(target.path, match.star) }));
  const entry = entryFrom(place, targets, match.star === undefined);
  return match.star !== undefined && entry.files.length === 0 ? unmatchedPattern(place, match.targets, targets) : entry;
});

interface Place {
  workspace: Workspace;
  dir: string;
  manifest: Manifest;
  specifier: string;
  subpath: string;
}

function aliasEntry(workspace: Workspace, specifier: string): Entry {
  const config = rootTsconfig(workspace);
  const files = aliasedFiles(workspace, config, specifier);
  if (files.length > 0) return { status: 'found', files, isEsm: false };
  return matchKey(Object.keys(config?.paths?.map ?? {}), specifier)
    ? absent('unknown', `the root tsconfig maps ${specifier} to no file in the tree`)
    : absent('missing', `the root tsconfig has no path ${specifier}`);
}

/** Its build writes the manifest that is published, and may add entry points to it. */
const isRepackaged = ({ workspace, dir, manifest }: Place): boolean =>
  !isInstalled(`${dir}/`) &&
  ((isRecord(manifest.publishConfig) && manifest.publishConfig.directory !== undefined) ||
    workspace.has(childOf(dir, 'ng-package.json')) ||
    hasExportsFromNx(workspace, dir));

/** Nx's executors for libraries can add to `exports`, by an option that `targetDefaults` may set too. */
const hasExportsFromNx = (workspace: Workspace, dir: string): boolean =>
  [childOf(dir, 'project.json'), childOf(dir, 'package.json'), 'nx.json'].some((file) =>
    JSON.stringify(jsonAt(workspace, file) ?? {}).includes('"generateExportsField":true'),
  );

function unlistedEntry(place: Place): Entry {
  const { workspace, dir, manifest, specifier } = place;
  const { name } = splitSpecifier(specifier);
  // Inside the workspace, a path of the root tsconfig works without `exports`. A pattern there says nothing of
  // what a published package offers.
  const config = isInstalled(`${dir}/`) ? undefined : rootTsconfig(workspace);
  const isPromised = manifest.private === true || Object.hasOwn(config?.paths?.map ?? {}, specifier);
  const files = isPromised ? aliasedFiles(workspace, config, specifier) : [];
  if (files.length > 0) return { status: 'found', files, isEsm: false };
  if (isRepackaged(place)) return absent('unknown', `the build of ${name} writes its own package.json`);
  const typed = Object.values(isRecord(manifest.typesVersions) ? manifest.typesVersions : {}).filter(isRecord);
  if (typed.some((paths) => Object.hasOwn(paths, place.subpath.slice(2))))
    return absent('unknown', `only the "typesVersions" of ${name} have "${place.subpath}"`);
  return absent('missing', `the "exports" of ${name} have no "${place.subpath}"`);
}

function entryWithoutMap(place: Place): Entry {
  const { workspace, dir, manifest, specifier, subpath } = place;
  // Ember's build reads such a package's `main`, and gives an app the modules of other folders under its name.
  if (stringsIn(manifest.keywords).includes('ember-addon'))
    return absent('unknown', `Ember's build decides what ${specifier} loads`);
  // A folder may have a package.json of its own, only to say where its files are.
  const folder = joinPath(dir, subpath);
  const fields = subpath === '.' ? manifest : (jsonAt(workspace, childOf(folder, 'package.json')) ?? {});
  const targets = ['source', 'types', 'typings', 'module', 'svelte', 'main', 'browser', 'react-native'].flatMap(
    (field) => stringsIn([fields[field]]).map((path) => ({ path: joinPath(subpath, path), conditions: [field] })),
  );
  const own = { path: subpath === '.' ? 'index' : subpath, conditions: [] };
  const entry = entryFrom(place, targets.length > 0 ? targets : [own], targets.length > 0);
  if (entry.files.length > 0 || targets.length > 0) return entry;
  const main = stringsIn([manifest.main])[0] ?? 'index.js';
  const isPublishedAsItIs =
    isInstalled(`${dir}/`) ||
    (/\.[cm]?js$/.test(main) && isFile(workspace, joinPath(dir, main)) && !hasBuild(place) && !isBuilt(place, folder));
  return subpath !== '.' && isPublishedAsItIs && !manifest.typesVersions
    ? absent('missing', `${splitSpecifier(specifier).name} has no file ${subpath.slice(2)}`)
    : absent('unknown', `no source of ${specifier} is in the tree, and a build may write it`);
}

const hasBuild = ({ manifest }: Place): boolean =>
  Object.keys(isRecord(manifest.scripts) ? manifest.scripts : {}).some((it) => /build|compile|gen|^prep/.test(it));

const isBuilt = ({ workspace }: Place, path: string): boolean =>
  [path, `${path}.js`, `${path}.ts`].some((it) => workspace.isIgnored(it));

/** A pattern promises no file. One is provably absent when its neighbours have sources, and nothing bears its name. */
function unmatchedPattern(place: Place, patterns: readonly Target[], targets: readonly Target[]): Entry {
  const { workspace, dir, specifier } = place;
  const missing = absent('missing', `the pattern in "exports" leads to ${targets[0]?.path}, which has no source`);
  if (isInstalled(`${dir}/`)) return missing;
  const files = workspace.glob('**/*', dir);
  const isProven = ({ path }: Target, at: number): boolean => {
    const [built, pattern] = [joinPath(dir, path), joinPath(dir, patterns[at]?.path ?? '')];
    const stem = nameOf(withoutScriptEnding(built).replace(/\/index$/, '')).split('.')[0];
    if (files.some((file) => `/${relativePath(dir, file)}`.split(/[/.]/).includes(stem ?? ''))) return false;
    const homes = [pattern, ...(isScript(built) ? sourcePathsFor(workspace, dir, pattern, place.subpath) : [])].map(
      (it) => dirOf(`${it.split('*')[0]}*`),
    );
    const home = homes.find((it) => it !== dir && files.some((file) => file.startsWith(`${it}/`)));
    return home !== undefined && !isBuilt(place, childOf(home, stem ?? ''));
  };
  return !isRepackaged(place) && targets.every(isProven)
    ? missing
    : absent('unknown', `no source of ${specifier} is in the tree, and a build may write it`);
}

const isSource = (path: string): boolean => /\.(?:[cm]?ts|[jt]sx)$/.test(path) && !isDeclarationFile(path);

/** A compiler should read the types of an ordinary `import`, and not a build for one special environment. */
const rankOf = ({ conditions }: Target): number =>
  (conditions.every((it) => /^(?:|import|default|node|module|main|typ.*)$|source/.test(it)) ? 0 : 2) +
  (conditions.some((it) => /^typ|source/.test(it)) ? 0 : 1);

const isForOnePlatform = (target: Target | undefined): boolean =>
  target?.conditions.some((it) => /^(?:browser|workerd?|edge)(?![a-z])/.test(it)) ?? false;

function entryFrom(place: Place, given: readonly Target[], isListed: boolean): Entry {
  const { workspace, dir, manifest, specifier } = place;
  const sorted = given.toSorted((a, b) => rankOf(a) - rankOf(b));
  const targets = sorted.map(({ path }) => joinPath(dir, path));
  // A condition such as `source` points at the file that the others are built from.
  const stated = targets.filter(
    (path, at) => !isForOnePlatform(sorted[at]) && isSource(path) && isFile(workspace, path),
  );
  const sources = targets.map((path) => sourcesOfTarget(place, path, stated, isListed));
  const lost = targets.find((_path, at) => sources[at]?.length === 0);
  const isEsm =
    manifest.type === 'module' ||
    given.some(({ path, conditions }) => path.endsWith('.mjs') || conditions.includes('import'));
  return {
    status: 'found',
    files: [...new Set(sources.flat())],
    ...(lost !== undefined && {
      why: `the source of ${relativePath(dir, lost)} in ${splitSpecifier(specifier).name} is not known`,
    }),
    isEsm,
  };
}

const isFormat = (word: string): boolean => /^(?:d|esm?|cjs|umd|min)$/.test(word);

function sourcesOfTarget(place: Place, path: string, stated: string[], isListed: boolean): string[] {
  const { workspace, dir, specifier, subpath } = place;
  const present = filesAt(workspace, path);
  if (present.length > 0 || isInstalled(path)) return present;
  if (/\.(?:css|json|wasm|node|html|svg)$/.test(path)) return [];
  const mirrored = sourcesOfBuilt(workspace, dir, path, subpath);
  // Where these differ, either may be the one that is built, so the names of each count.
  const sole = subpath === '.' ? soleBundlerEntry(workspace, dir, path) : [];
  const files = [...stated, ...aliasedFiles(workspace, rootTsconfig(workspace), specifier), ...mirrored, ...sole];
  if (files.length > 0 || !isListed) return files;
  // A bundle is often named after its package, as in `dist/acme-cart.esm.js` and `dist/acme.cart.tax.js`.
  const bundle = nameOf(splitSpecifier(specifier).name) + subpath.slice(1).replaceAll('/', '-');
  const words = nameOf(path).split('.').slice(0, -1);
  const isNamedSo = [words[0], words.filter((word) => !isFormat(word)).join('-')].some((it) => it?.endsWith(bundle));
  return isNamedSo ? filesAt(workspace, joinPath(dir, 'src', subpath === '.' ? 'index' : subpath)) : [];
}
