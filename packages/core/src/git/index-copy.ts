// git cannot trust the times of a file that was written in the same second as the index, and reads it again in every
// `diff-files` until something renews the index. After a clone that is thousands of files. A check must not write to
// the user's index, so it works with a copy.
import { hash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { renameWithRetries } from '../base/replace-file.ts';
import { git } from './git.ts';
import { secondsShowEveryEdit } from './same-second.ts';

/** About 2,000 files. Below that, a copy costs more than it saves. */
const LEAST_BYTES = 200_000;

function largeIndexOf(root: string): { file: string; stats: fs.Stats } | undefined {
  const file = join(root, '.git', 'index');
  const stats = fs.existsSync(file) ? fs.statSync(file) : undefined;
  return stats && stats.size > LEAST_BYTES ? { file, stats } : undefined;
}

/**
 * A copy whose file times git has refreshed. It is kept for as long as the index stays the same. Undefined if there is
 * none.
 */
export async function renewedIndex(root: string): Promise<string | undefined> {
  const folder = join(root, '.git', 'nx-stale');
  try {
    const { file, stats } = largeIndexOf(root) ?? {};
    if (!file || !stats) return undefined;
    const copy = join(folder, `index-${stats.ino}-${stats.size}-${stats.ctimeMs}`);
    if (fs.existsSync(copy) && isWhole(fs.readFileSync(copy))) return copy;
    const draft = join(folder, `index-${randomUUID()}`);
    fs.mkdirSync(folder, { recursive: true });
    removeOldCopies(folder);
    const index = fs.readFileSync(file);
    fs.writeFileSync(draft, index);
    // With the old time, git reads each file in doubt once more.
    if (!isWhole(index) || !secondsShowEveryEdit(root, index, stats.mtimeMs))
      fs.utimesSync(draft, stats.atime, stats.mtime);
    await git(
      root,
      [
        '-c',
        'core.splitIndex=false',
        '-c',
        `core.hooksPath=${devNull}`,
        'update-index',
        '-q',
        '--unmerged',
        '--ignore-submodules',
        '--refresh',
      ],
      { indexFile: draft, accept: [0, 1] },
    );
    renameWithRetries(draft, copy);
    return copy;
  } catch {
    // A read-only or full disk costs some time, and no more.
    return undefined;
  }
}

/** An index ends in the SHA-1 of the rest, which git itself does not check when it reads one. */
const isWhole = (index: Buffer): boolean => hash('sha1', index.subarray(0, -20), 'buffer').equals(index.subarray(-20));

/** Another run may be using a recent one, and git takes an absent index for an empty one. */
function removeOldCopies(folder: string): void {
  for (const file of fs
    .readdirSync(folder)
    .filter((name) => name.startsWith('index-'))
    .map((name) => join(folder, name))) {
    if (Date.now() - fs.statSync(file).ctimeMs > 60_000) fs.rmSync(file, { force: true });
  }
}

/**
 * Gives `work` a copy whose times git trusts. It then sees each file that is gone or of another kind, and may miss an
 * edit. That is enough for a run that keeps nothing, and reads every file itself.
 */
export async function withTrustedIndex<T>(root: string, work: (indexFile?: string) => Promise<T>): Promise<T> {
  const copy = join(tmpdir(), `nx-stale-${randomUUID()}`);
  try {
    const index = largeIndexOf(root);
    if (!index) return work();
    fs.writeFileSync(copy, fs.readFileSync(index.file), { flag: 'wx', mode: 0o600 });
  } catch {
    return work();
  }
  fs.utimesSync(copy, new Date(), new Date(Date.now() + 60_000));
  return work(copy).finally(() => fs.rmSync(copy, { force: true }));
}
