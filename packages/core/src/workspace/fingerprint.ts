// Tells whether anything in a workspace has changed, for far less than it costs to open it.
import fs from 'node:fs';
import { join } from 'node:path';
import { unlessUnreadable } from '../base/errors.ts';
import { sha256 } from '../base/hashes.ts';
import { GitError } from '../git/git.ts';
import { type GitState, gitStateOf } from '../git/state.ts';
import { entryKindOf, readEntry, statOf } from './disk.ts';

const HASHED_BYTES = 2 ** 20;

export interface Fingerprint {
  /** Of the commit, the index, and each file that differs from the index. */
  digest: string;
  state: GitState;
}

/** Undefined where git does not list the workspace. */
export async function fingerprintOf(root: string): Promise<Fingerprint | undefined> {
  try {
    const state = await gitStateOf(root);
    const { head, index, changed, untracked } = state;
    if (index.length === 0 && untracked.length === 0) return undefined;
    // git does not look at a file that is marked assume-unchanged or skip-worktree.
    const unwatched = [...`\0${index.toString()}`.matchAll(/\0[a-zS] [^\t]*\t([^\0]*)/g)].map(([, path = '']) => path);
    const states = [...untracked, ...changed.keys(), ...unwatched].map((path) => [path, stateOf(join(root, path))]);
    return { digest: sha256(JSON.stringify([head, sha256(index), states])), state };
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}

function stateOf(file: string): string {
  const stats = statOf(file);
  const kind = entryKindOf(stats);
  if (!stats || !kind) return String(fs.existsSync(file));
  if (stats.size > HASHED_BYTES) return `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  return `${kind} ${unlessUnreadable(() => sha256(readEntry(file, file, kind)))}`;
}
