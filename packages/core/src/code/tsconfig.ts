// The settings of a tsconfig.json that say where sources lie.
import { isRecord, stringsIn } from '../base/collections.ts';
import { ancestorsOf, childOf, dirOf, isOutside, joinPath } from '../base/paths.ts';
import { memoized } from '../workspace/memoized.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { filesAt, isInstalled, jsonAt } from './files.ts';
import { matchKey, withStar } from './subpath-map.ts';

/** Folders are from the workspace's root. */
export interface Tsconfig {
  baseUrl?: string;
  outDir?: string;
  declarationDir?: string;
  rootDir?: string;
  /** The one folder that holds all of `include`. Without a `rootDir`, the output mirrors it. */
  included?: string | undefined;
  /** With the folder of the file that set them, which they start from unless there is a `baseUrl`. */
  paths?: { dir: string; map: Record<string, unknown> };
}

function folderOf(dir: string, patterns: readonly string[]): string | undefined {
  const [folder, other] = new Set(patterns.map((it) => joinPath(dir, it.replace(/[^/]*[*?].*/, ''))));
  return other === undefined && folder !== dir ? folder : undefined;
}

function read(workspace: Workspace, file: string, seen: readonly string[]): Tsconfig | undefined {
  const json = isInstalled(file) || seen.includes(file) || seen.length > 10 ? undefined : jsonAt(workspace, file);
  if (!json) return undefined;
  const dir = dirOf(file);
  const config: Tsconfig = {};
  // A config from a package holds general settings, and no folders of this workspace.
  for (const base of stringsIn([json.extends].flat()).filter((it) => it.startsWith('.'))) {
    Object.assign(
      config,
      read(workspace, joinPath(dir, base.endsWith('.json') ? base : `${base}.json`), [...seen, file]),
    );
  }
  const options = isRecord(json.compilerOptions) ? json.compilerOptions : {};
  for (const key of ['baseUrl', 'outDir', 'declarationDir', 'rootDir'] as const) {
    const value = options[key];
    if (typeof value === 'string') config[key] = joinPath(dir, value);
  }
  // A config for tests inherits the build's `outDir`, and says nothing of what is built.
  const isBuild = typeof options.outDir === 'string' && options.noEmit !== true;
  if (json.include !== undefined) config.included = isBuild ? folderOf(dir, stringsIn(json.include)) : undefined;
  if (isRecord(options.paths)) config.paths = { dir, map: options.paths };
  return config;
}

export const tsconfigAt = memoized((workspace: Workspace, file: string) => read(workspace, file, []));

export const rootTsconfig = (workspace: Workspace): Tsconfig | undefined =>
  ['tsconfig.base.json', 'tsconfig.json'].map((file) => tsconfigAt(workspace, file)).find((config) => config?.paths);

export function tsconfigAround(workspace: Workspace, file: string): Tsconfig | undefined {
  for (const dir of ancestorsOf(file)) {
    const config = tsconfigAt(workspace, childOf(dir, 'tsconfig.json'));
    if (config) return config;
  }
  return undefined;
}

/** The files that `paths` give a specifier. A key that is only `*` names no package, so it is passed over. */
export function aliasedFiles(workspace: Workspace, config: Tsconfig | undefined, specifier: string): string[] {
  if (!config?.paths) return [];
  const { dir, map } = config.paths;
  const match = matchKey(Object.keys(map), specifier);
  for (const target of match && match.key !== '*' ? stringsIn(map[match.key]) : []) {
    const path = joinPath(config.baseUrl ?? dir, withStar(target, match?.star));
    const files = isOutside(path) || isInstalled(path) ? [] : filesAt(workspace, path);
    if (files.length > 0) return files;
  }
  return [];
}
