// Tells whether anything in a workspace has changed, for far less than it costs to open it.
import fs from 'node:fs';
import { join } from 'node:path';
import { unlessUnreadable } from '../errors.ts';
import { entryKindOf, readEntry, statOf } from './disk.ts';
import { fieldsOf, git, gitBytes, GitError } from './git.ts';
import { sha256 } from './hashes.ts';
import { LIST_UNTRACKED } from './open-tree.ts';
import type { Repository } from './tree.ts';

const DESCRIBE = 'rev-parse --absolute-git-dir --is-shallow-repository --show-prefix -q --verify HEAD'.split(' ');
const HASHED_BYTES = 2 ** 20;

export interface Fingerprint {
  /** Of the commit, the index, and each file that differs from the index. */
  digest: string;
  repository: Repository;
}

/** Undefined where git does not list the workspace. */
export async function fingerprintOf(root: string): Promise<Fingerprint | undefined> {
  try {
    const [untracked, changed, index, about] = await Promise.all([
      git(root, LIST_UNTRACKED),
      git(root, ['diff-files', '-z', '--name-only', '--no-renames', '--relative', '--ignore-submodules=dirty']),
      gitBytes(root, ['ls-files', '-z', '--stage', '-v']),
      git(root, DESCRIBE, { accept: [0, 1] }),
    ]);
    if (index.length === 0 && untracked === '') return undefined;
    const [gitDir = '', shallow, prefix = '', head] = about.split('\n');
    // git does not look at a file that is marked assume-unchanged or skip-worktree.
    const unwatched = [...index.toString().matchAll(/(?:^|\0)[a-zS] [^\t]*\t([^\0]*)/g)].map(([, path = '']) => path);
    const states = [...fieldsOf(untracked), ...fieldsOf(changed), ...unwatched].map((path) => [
      path,
      stateOf(join(root, path)),
    ]);
    return {
      digest: sha256(JSON.stringify([head, sha256(index), states])),
      repository: { gitDir, prefix, shallow: shallow === 'true' },
    };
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
