// Notes that git ignores. They differ between machines, so they are read only when asked for.
import { type Context, deriveContext } from '../../context.ts';
import { Tree } from '../../workspace/tree.ts';
import { walkTree } from '../../workspace/walk.ts';
import { isInUnscannedFolder } from './eligible.ts';

export function withIgnoredNotes(context: Context): Context {
  const { root, tree } = context.workspace;
  const { source } = tree;
  const skipFolder = (dir: string): boolean => isInUnscannedFolder(`${dir}/`) || tree.kindOf(dir) === 'submodule';
  const disk = walkTree(root, { includeIgnored: true, skipFolder }).source;
  // An ignored script or symlink that needs an ignored note has to be seen as well.
  const added = new Map([...disk.entries].filter(([path]) => !source.entries.has(path)));
  const sourceOf = (path: string): typeof source => (added.has(path) ? disk : source);
  const { narrow, untracked } = source;
  const whole = new Tree({
    ...source,
    entries: new Map([...source.entries, ...added]),
    untracked: untracked && new Set([...untracked, ...added.keys()]),
    read: (path) => sourceOf(path).read(path),
    diskPath: (path) => sourceOf(path).diskPath(path),
    narrow: narrow && (async (...query) => [...(await narrow(...query)), ...added.keys()]),
  });
  return deriveContext(context, { tree: whole });
}
