import { LIMITS } from '../base/limits.ts';
import { childOf, dirOf, isOutside } from '../base/paths.ts';
import type { Tree } from './tree.ts';

/** Where a path leads once its symlinks are followed. */
export interface Resolved {
  /** `outside` is beyond the root or in a submodule, where nothing is read. A symlink loop is `missing`. */
  kind: 'file' | 'directory' | 'missing' | 'outside';
  /** The real path, or for a missing one the path where it would lie. */
  path: string;
}

/** A result with the paths that led to it. Only a change to one of those can change it. */
export interface Trail extends Resolved {
  /** Symlinks, and a submodule or file that ended the way. */
  passed: string[];
  /** Folders that had to be there. */
  folders: string[];
  /** The first segment that is absent. */
  absent?: string;
}

/**
 * Trees with the same list of paths share the trails that lead somewhere. The others go with their tree, since there is
 * no end to the missing paths that someone types. One through a symlink is not kept, since its target can change.
 */
const trails = new WeakMap<readonly string[] | Tree, Map<string, Trail>>();

export function follow(tree: Tree, path: string): Trail {
  const known = trails.get(tree.paths)?.get(path) ?? trails.get(tree)?.get(path);
  if (known) return known;
  const trail = walk(tree, path);
  if (trail.passed.some((entry) => tree.kindOf(entry) === 'symlink')) return trail;
  const owner = trail.kind === 'file' || trail.kind === 'directory' ? tree.paths : tree;
  if (!trails.get(owner)?.set(path, trail)) trails.set(owner, new Map([[path, trail]]));
  return trail;
}

function walk(tree: Tree, path: string): Trail {
  const passed: string[] = [];
  const folders: string[] = [];
  const end = (kind: Resolved['kind'], at: string, absent?: string): Trail => ({
    kind,
    path: at,
    passed,
    folders,
    absent,
  });
  if (tree.source.entries.get(path) === 'file') return end('file', path);
  if (isOutside(path)) return end('outside', path);

  const ahead = path.split('/').reverse();
  let current = '.';
  for (let segment = ahead.pop(); segment !== undefined; segment = ahead.pop()) {
    if (segment === '' || segment === '.') continue;
    if (segment === '..') {
      folders.push(current);
      if (current === '.') return end('outside', path);
      current = dirOf(current);
      continue;
    }
    const next = childOf(current, segment);
    const kind = tree.kindOf(next);
    const whole = (): string => [next, ...ahead.toReversed()].join('/');
    if (kind === 'directory') {
      current = next;
      continue;
    }
    if (kind === undefined) {
      folders.push(current);
      return end('missing', whole(), next);
    }
    passed.push(next);
    if (kind === 'submodule') return end(ahead.length > 0 ? 'outside' : 'directory', whole());
    if (kind === 'file') return end(ahead.length > 0 ? 'missing' : 'file', whole());
    if (passed.length > LIMITS.symlinkHops) return end('missing', path);
    const target = tree.source.read(next).toString().normalize('NFC');
    if (/^(?:\/|[a-z]:\/)/i.test(target)) return end('outside', path);
    ahead.push(...target.split('/').filter(Boolean).reverse());
  }
  folders.push(current);
  return end('directory', current);
}
