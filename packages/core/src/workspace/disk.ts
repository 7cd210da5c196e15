// Reads single files, and never blocks or follows a symlink while it does.
import fs from 'node:fs';
import { Unreadable } from '../errors.ts';
import { inMebibytes, LIMITS } from '../limits.ts';
import { withSlashes } from './paths.ts';
import type { EntryKind } from './tree.ts';

export const errorCodeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Undefined for what is absent, and for folders, pipes, sockets and devices. */
export function entryKindOf(stats: fs.Stats | fs.Dirent | undefined): EntryKind | undefined {
  return stats?.isFile() ? 'file' : stats?.isSymbolicLink() ? 'symlink' : undefined;
}

/** `path` is the name under which a failure is reported. */
export function readEntry(file: string, path: string, kind: EntryKind | undefined): Buffer {
  try {
    // Where git cannot make symlinks it checks one out as a file that holds the target.
    if (kind === 'symlink' && statOf(file)?.isSymbolicLink()) return Buffer.from(withSlashes(fs.readlinkSync(file)));
    return readFile(file, path);
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    throw new Unreadable(path, 'malformed', `it cannot be read (${errorCodeOf(error)})`);
  }
}

function readFile(file: string, path: string): Buffer {
  const { O_RDONLY, O_NONBLOCK = 0, O_NOFOLLOW = 0 } = fs.constants;
  const descriptor = fs.openSync(file, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
  try {
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile()) throw new Unreadable(path, 'malformed', 'it is not a regular file');
    refuseOver(LIMITS.fileBytes, path, stats.size);
    const bytes = Buffer.allocUnsafe(stats.size);
    let filled = 0;
    for (let count = 1; count > 0 && filled < bytes.length; filled += count) {
      count = fs.readSync(descriptor, bytes, filled, bytes.length - filled, filled);
    }
    return bytes.subarray(0, filled);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function refuseOver(limit: number, path: string, size: number): void {
  if (size > limit) {
    throw new Unreadable(path, 'too-large', `it has ${inMebibytes(size)}, and the limit is ${inMebibytes(limit)}`);
  }
}
