import { relative } from 'node:path';
import { loadConfig } from './config/load.ts';
import { type Options, type Settings, settingsOf } from './config/settings.ts';
import { DocLibrary, type FactsByKey } from './documents/library.ts';
import { loadNativeParser, loadParser, type Parser } from './documents/parser.ts';
import { cacheFile } from './workspace/cache.ts';
import { openTree } from './workspace/open-tree.ts';
import { isDoc, isOutside, withSlashes } from './workspace/paths.ts';
import { findRoot, realFolder } from './workspace/root.ts';
import { type Tree, withEdits } from './workspace/tree.ts';
import { Workspace } from './workspace/workspace.ts';

/** All that a check works from: one tree, under one set of settings. */
export interface Context {
  workspace: Workspace;
  settings: Settings;
  library: DocLibrary;
}

export interface OpenOptions extends Options {
  /** Keeps the record of questions that `Workspace.record` gives. */
  recording?: boolean;
  /** Contents that stand in for the disk's, by path from the root. Null deletes. */
  edits?: ReadonlyMap<string, Buffer | null>;
}

export const rootOf = (options: Options): string => findRoot(options.cwd ?? process.cwd(), options.root);

export async function openContext(options: OpenOptions = {}): Promise<Context> {
  // The native parser loads while git lists the tree.
  const [tree] = await Promise.all([
    openTree(rootOf(options), { cache: options.cache !== false }),
    options.parser === 'remark' || loadNativeParser(),
  ]);
  return contextOn(tree, options, (parser, { cache }) => {
    return new DocLibrary(
      parser,
      cache && parser.id ? cacheFile<FactsByKey>(tree.source.repository, `docs-${parser.id}`) : undefined,
    );
  });
}

/** Reads the config of a tree that is already listed. */
export async function contextOn(
  tree: Tree,
  options: OpenOptions,
  libraryFor: (parser: Parser, settings: Settings) => DocLibrary,
): Promise<Context> {
  const workspace = new Workspace(options.edits?.size ? withEdits(tree, options.edits) : tree, options);
  const settings = settingsOf(await loadConfig(workspace), options);
  if (options.templates !== undefined) settings.templates = templatesFolder(workspace.root, options.templates);
  return { workspace, settings, library: libraryFor(await loadParser(workspace.root, settings), settings) };
}

/** Relative to the root when it lies inside, else absolute. */
function templatesFolder(root: string, given: string): string {
  const folder = realFolder(root, given);
  const inside = withSlashes(relative(root, folder)) || '.';
  return isOutside(inside) ? folder : inside;
}

/** The same parsed docs, for another tree or other settings. Nothing that was remembered carries over. */
export function deriveContext(context: Context, changes: { tree?: Tree; settings?: Partial<Settings> }): Context {
  return {
    workspace: new Workspace(changes.tree ?? context.workspace.tree),
    settings: { ...context.settings, ...changes.settings },
    library: context.library,
  };
}

/** Keeps the parsed docs for the next run. */
export function saveCaches({ workspace, library }: Context): void {
  library.save(workspace.tree.paths.filter(isDoc).length * 2 + 100);
}
