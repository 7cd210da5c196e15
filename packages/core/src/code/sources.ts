// From a file that a build would write, such as `dist/esm/index.js`, back to the source that it is built from.
import { isRecord, stringsIn } from '../base/collections.ts';
import { ancestorsOf, childOf, dirOf, isWithin, joinPath, nameOf, relativePath } from '../base/paths.ts';
import { decode } from '../base/text.ts';
import { memoized } from '../workspace/memoized.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { bytesAt, filesAt, isInstalled, jsonAt, withoutScriptEnding } from './files.ts';
import { isScript } from './parse.ts';
import { tsconfigAt } from './tsconfig.ts';

const OUTPUT_FOLDER =
  /^[._]?(?:dist|build|lib|out|output|types|typings|dts|esm?\d*|fesm\d*|cjs|mjs|umd|commonjs)(?:[-_.][\w.-]+)?$/;
const FORMAT_FOLDER = /^(?:modern|legacy|module|node|browser|development|production|dev|prod|src)$/;
const SOURCE_FOLDERS = ['src', 'src/lib', 'source', 'lib', '.'];
const BUNDLER = /^\s*(?:npx )?(?:esbuild|bun build|rollup|rolldown|swc|babel|microbundle) /;
const BUILD_CONFIG =
  /^(?:rollup|rolldown|tsup|tsdown|vite|rslib|webpack|esbuild|build|bunup)\.config\.(?:[\w-]+\.)?[cm]?[jt]s$/;

/** `name: 'src/file.ts'`, also with a call such as `resolve(__dirname, …)` around the path. */
const NAMED_FILE =
  /(['"]?)([\w./-]{1,200})\1\s*:\s*\[?\s*(?:[\w.]+\((?:[\w.]+,\s*)?)?['"`]([\w./-]+\.[cm]?[jt]sx?)['"`]/g;

/** The keys of an entry that gives its output no name. */
const UNNAMED = ['entry', 'input', 'entryPoints'];

/** The folder below the main output that the object around a lone entry gives it, as `outDir: 'dist/stdio'` does. */
function folderOfEntry(text: string, start: number, end: number): string | undefined {
  const [before = ''] = text
    .slice(Math.max(start - 500, 0), start)
    .split(/[{}]/)
    .slice(-1);
  const [after = ''] = text.slice(end, end + 500).split(/[{}]/);
  const isAlone = !/^\s*,\s*['"`]/.test(after);
  return isAlone ? /\boutDir:\s*['"](?:\.\/)?(\w+\/[\w./-]+)['"]/.exec(before + after)?.[1] : undefined;
}

/** The commands that build the package in `dir`, each with the scripts of the tree that it names. */
const buildCommands = memoized((workspace: Workspace, dir: string): { command: string; files: string[] }[] => {
  const { scripts } = jsonAt(workspace, childOf(dir, 'package.json')) ?? {};
  const commands = Object.entries(isRecord(scripts) ? scripts : {}).filter(([name]) =>
    /build|bundle|compile/.test(name),
  );
  return stringsIn(commands.map(([, line]) => line))
    .flatMap((line) => line.split(/[&|;]+/))
    .map((command) => {
      const paths = command.split(/[\s'"=]+/).filter((word) => /^[\w./-]+\.[cm]?[jt]sx?$/.test(word));
      const files = paths
        .map((path) => joinPath(dir, path))
        .filter((file) => !isInstalled(file) && workspace.has(file));
      return { command, files };
    });
});

/** The entries that a package's bundler is given, by the name of their output. One with no name goes by its key. */
const bundlerEntries = memoized((workspace: Workspace, dir: string): Map<string, string[]> => {
  const entries = new Map<string, string[]>();
  const configs = [
    ...workspace.glob('*.config.*', dir).filter((path) => BUILD_CONFIG.test(nameOf(path))),
    ...buildCommands(workspace, dir).flatMap(({ files }) => files.filter((file) => /build|bundle/.test(nameOf(file)))),
  ];
  for (const config of new Set(configs)) {
    const text = decode(bytesAt(workspace, config) ?? Buffer.alloc(0));
    for (const { 0: all, 2: key = '', 3: path = '', index } of text.matchAll(NAMED_FILE)) {
      const file = joinPath(dir, path);
      if (isInstalled(file) || !workspace.has(file)) continue;
      const folder = UNNAMED.includes(key) ? folderOfEntry(text, index, index + all.length) : undefined;
      const name = withoutScriptEnding(folder === undefined ? joinPath(key) : joinPath(folder, nameOf(file)));
      entries.set(name, [...new Set(entries.get(name)).add(file)]);
    }
  }
  return entries;
});

/** The entry of a bundler that has just one with no name, unless another entry is named after the built file. */
export function soleBundlerEntry(workspace: Workspace, dir: string, built: string): string[] {
  const files = new Set(UNNAMED.flatMap((key) => bundlerEntries(workspace, dir).get(key) ?? []));
  const isNamed = (): boolean => bundledSourcesOf(workspace, dir, withoutScriptEnding(built), '.').length > 0;
  return files.size === 1 && !isNamed() ? [...files] : [];
}

/** Each pair is a folder that the compiler writes to, and the folder that it mirrors. */
const compilerFolders = memoized((workspace: Workspace, dir: string): [output: string, source: string][] =>
  workspace.glob('tsconfig*.json', dir).flatMap((file) => {
    const { outDir, declarationDir, rootDir, included } = tsconfigAt(workspace, file) ?? {};
    const guesses = [...(included === undefined ? [] : [included]), ...SOURCE_FOLDERS.map((it) => joinPath(dir, it))];
    const sources = rootDir === undefined ? guesses : [rootDir];
    const outputs = [outDir, declarationDir].filter((it): it is string => it !== undefined && it !== dir);
    return outputs.flatMap((output) => sources.map((source): [string, string] => [output, source]));
  }),
);

/**
 * What is left of a path in the package after each leading folder that is named like a build's output. A folder that
 * the subpath names too, as in `./types` and `dist/types/index.js`, belongs to the source.
 */
function belowOutputFolders(dir: string, built: string, subpath: string): string[] {
  const segments = relativePath(dir, built).split('/');
  const rests: string[] = [];
  for (const [at, segment] of segments.slice(0, -1).entries()) {
    const isOutput = OUTPUT_FOLDER.test(segment) || (at > 0 && FORMAT_FOLDER.test(segment));
    if (!isOutput || (at > 0 && subpath.split('/').includes(segment))) break;
    rests.push(segments.slice(at + 1).join('/'));
  }
  const deeper = rests.at(-1)?.replace(/\/(?:esm?|cjs)\//, '/');
  return deeper === undefined ? rests : [...new Set([...rests, deeper])];
}

/** Where the source of a built file would lie, by the compiler's settings and then by custom. */
export function sourcePathsFor(workspace: Workspace, dir: string, built: string, subpath: string): string[] {
  const byCompiler = compilerFolders(workspace, dir)
    .filter(([output]) => isWithin(built, output))
    .map(([output, source]) => joinPath(source, relativePath(output, built)));
  const byCustom = SOURCE_FOLDERS.flatMap((folder) =>
    belowOutputFolders(dir, built, subpath).map((rest) => joinPath(dir, folder, rest)),
  );
  // Some packages are built into their own root, or published from the folder of their output.
  const inPlace = byCustom.length === 0 ? [childOf(joinPath(dir, 'src'), relativePath(dir, built)), built] : [];
  return [...new Set([...byCompiler, ...byCustom, ...inPlace])].filter((path) => !isInstalled(path));
}

function firstFiles(workspace: Workspace, paths: readonly string[]): string[] {
  for (const path of paths) {
    const files = filesAt(workspace, path);
    if (files.length > 0) return files;
  }
  return [];
}

/** The sources that the bundler's config, or the command that writes the file, names. */
function bundledSourcesOf(workspace: Workspace, dir: string, stem: string, subpath: string): string[] {
  const path = relativePath(dir, stem);
  const entries = bundlerEntries(workspace, dir);
  const named = [path, ...belowOutputFolders(dir, stem, subpath)].map((name) => entries.get(name)).find(Boolean) ?? [];
  const writers = buildCommands(workspace, dir).filter(
    ({ command }) => BUNDLER.test(command) && command.includes(`${path}.`),
  );
  return [...named, ...writers.flatMap(({ files }) => files.filter((file) => !file.includes('.config.')))];
}

/**
 * The sources of an absent file of the package in `dir`, which serves `subpath`. Empty when they cannot be told. Where
 * the config and the folders' names disagree, both count: a name that neither exports is missing for certain.
 */
export const sourcesOfBuilt = memoized(
  (workspace: Workspace, dir: string, built: string, subpath: string): string[] => {
    if (isInstalled(built) || !ancestorsOf(built).includes(dir)) return [];
    const isFolder = dirOf(built) === dir && OUTPUT_FOLDER.test(nameOf(built)) && !isScript(built);
    const stem = isFolder ? childOf(built, 'index') : withoutScriptEnding(built);
    const mirrored = firstFiles(workspace, sourcePathsFor(workspace, dir, stem, subpath));
    const files = [...new Set([...bundledSourcesOf(workspace, dir, stem, subpath), ...mirrored])];
    // `index.esm.min.js` is one of several builds of `index`.
    const plainer = stem.replace(/\.(?:esm?|cjs|umd|min|module|modern|dev|prod|development|production)$/, '');
    return files.length > 0 || plainer === stem ? files : sourcesOfBuilt(workspace, dir, `${plainer}.js`, subpath);
  },
);
