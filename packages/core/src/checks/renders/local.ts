// Renders and bridge sources that git ignores. They differ between machines, so `check` never reads them.
import fs from 'node:fs';
import { join } from 'node:path';
import { type Context, deriveContext } from '../../context.ts';
import { ancestorsOf, childOf } from '../../workspace/paths.ts';
import { walkTree } from '../../workspace/walk.ts';
import { withIgnoredFiles } from '../../workspace/with-ignored.ts';
import { isCopy } from './discover.ts';

/** Ends the evidence of a finding that other checkouts do not have. */
export const LOCAL_MARK = ' (local)';

interface WithLocal extends Context {
  /** The context whose tree also has the git-ignored files. */
  onDisk?: WithLocal;
  /** On that context: the files that only it has. */
  localFiles?: ReadonlySet<string>;
}

/** The same context, in which the `renders` check and regeneration, and nothing else, also read git-ignored files. */
export function withLocalRenders(context: Context): Context {
  const { workspace } = context;
  const { tree } = workspace;
  if (localView(context).localFiles) return context;
  const skipFolder = (dir: string): boolean =>
    !tree.kindOf(dir) && (isCopy(context, childOf(dir, 'file')) || !canList(join(workspace.root, dir)));
  const disk = walkTree(workspace.root, { includeIgnored: true, skipFolder }).source;
  const isInSubmodule = (path: string): boolean => ancestorsOf(path).some((dir) => tree.kindOf(dir) === 'submodule');
  const { tree: whole, added } = withIgnoredFiles(
    tree,
    disk,
    (path) => workspace.isIgnored(path) && !isInSubmodule(path),
  );
  const result: WithLocal = { ...context, onDisk: { ...deriveContext(context, { tree: whole }), localFiles: added } };
  return result;
}

/** The context in which renders are read. */
export const localView = (context: WithLocal): WithLocal => context.onDisk ?? context;

/** Whether a file is on disk and ignored by git. Always false without `withLocalRenders`. */
export const isLocal = (context: Context, path: string): boolean => localView(context).localFiles?.has(path) ?? false;

// A container's volume, say, is often ignored and not ours to read.
function canList(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.R_OK | fs.constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
