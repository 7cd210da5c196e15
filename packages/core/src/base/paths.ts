// Workspace paths are relative to the root and use `/`. The root itself is `.`.
import { posix } from 'node:path';

export function dirOf(path: string): string {
  const slash = path.lastIndexOf('/');
  return slash < 0 ? '.' : path.slice(0, slash);
}

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** In lower case and with its dot; empty when there is none. */
export const extensionOf = (path: string): string => posix.extname(path).toLowerCase();

/** Appends a path that is known to be normal. */
export const childOf = (dir: string, path: string): string => (dir === '.' ? path : `${dir}/${path}`);

// An empty, `.` or `..` segment, or a letter that may be decomposed. Most paths have none.
const NOT_NORMAL = /(?:^|\/)\.{0,2}(?:\/|$)|[\u0300-\uffff]/;

/** Joins and normalises. The result may climb out of the root: see `isOutside`. */
export function joinPath(...parts: string[]): string {
  const whole = parts[0] === '.' && parts.length > 1 ? parts.slice(1).join('/') : parts.join('/');
  if (!NOT_NORMAL.test(whole)) return whole;
  const joined = posix.join(...parts).normalize('NFC');
  return joined.length > 1 && joined.endsWith('/') ? joined.slice(0, -1) : joined;
}

/** A path that another tool wrote, perhaps on Windows. */
export const withSlashes = (path: string): string => path.replaceAll('\\', '/');

export const isOutside = (path: string): boolean => /^(?:\.\.(?:\/|$)|\/|[a-z]:\/)/i.test(path);

export const isWithin = (path: string, dir: string): boolean =>
  dir === '.' || (path.startsWith(dir) && (path.length === dir.length || path[dir.length] === '/'));

export function relativePath(fromDir: string, to: string): string {
  if (to.startsWith(`${fromDir}/`) && !NOT_NORMAL.test(to)) return to.slice(fromDir.length + 1);
  return posix.relative(`/${fromDir}`, `/${to}`) || '.';
}

/** The folders around a path, nearest first, ending with the root. */
export function ancestorsOf(path: string): string[] {
  const ancestors: string[] = [];
  for (let dir = path; dir !== '.';) ancestors.push((dir = dirOf(dir)));
  return ancestors;
}

export const DOC_EXTENSIONS = ['.md', '.markdown', '.mdx', '.mdc'] as const;

export const isDoc = (path: string): boolean => /\.(?:md|markdown|mdx|mdc)$/i.test(path);
