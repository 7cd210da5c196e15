// git compares file times in whole seconds, so it reads every file that was written in the same second as the index.
// The index also holds nanoseconds, which clear nearly all of those files without reading them.
// The layout is that of `git help gitformat-index`, in versions 2 and 3.
import fs from 'node:fs';
import { blobId } from '../base/hashes.ts';

const HEADER_BYTES = 12;
const CHECKSUM_BYTES = 20;
/** Positions in an entry. */
const AT = { ctime: 0, mtime: 8, id: 40, flags: 60, path: 62 };
const HAS_MORE_FLAGS = 0x4000;

/** Where the file system keeps coarse times, git reads the files faster than this process would. */
const MOST_READ = 500;

interface Entry {
  path: string;
  /** Where it starts in the index. */
  at: number;
  ctimeMs: number;
  mtimeMs: number;
}

const secondOf = (ms: number): number => Math.floor(ms / 1000);

/** Whether the whole seconds of each file show every edit so far. False when that cannot be told. */
export function secondsShowEveryEdit(root: string, index: Buffer, writtenMs: number): boolean {
  const entries = entriesSince(index, secondOf(writtenMs));
  // The clock ticks every few milliseconds, and an edit within the tick of the index leaves the times as they were.
  const isInLastTick = ({ mtimeMs }: Entry): boolean => mtimeMs >= writtenMs;
  if (!entries || entries.filter(isInLastTick).length > MOST_READ) return false;
  const idOf = ({ at }: Entry): string => index.toString('hex', at + AT.id, at + AT.flags);
  return entries.every((entry) => {
    const file = `${root}/${entry.path}`;
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return false;
    if (secondOf(stats.mtimeMs) !== secondOf(entry.mtimeMs)) return true;
    if (stats.mtimeMs !== entry.mtimeMs || stats.ctimeMs !== entry.ctimeMs) return false;
    return !isInLastTick(entry) || (stats.isFile() && blobId(fs.readFileSync(file)) === idOf(entry));
  });
}

/** The entries whose files were written in this second or later. Undefined for an index of another layout. */
function entriesSince(index: Buffer, second: number): Entry[] | undefined {
  if (![2, 3].includes(index.readUInt32BE(4))) return undefined;
  const timeAt = (at: number): number => index.readUInt32BE(at) * 1000 + index.readUInt32BE(at + 4) / 1e6;
  const entries: Entry[] = [];
  let at = HEADER_BYTES;
  for (let left = index.readUInt32BE(8); left > 0; left -= 1) {
    const start = at + AT.path + (index.readUInt16BE(at + AT.flags) & HAS_MORE_FLAGS ? 2 : 0);
    const end = index.indexOf(0, start);
    if (index.readUInt32BE(at + AT.mtime) >= second) {
      entries.push({
        path: index.toString('utf8', start, end),
        at,
        ctimeMs: timeAt(at + AT.ctime),
        mtimeMs: timeAt(at + AT.mtime),
      });
    }
    // NULs fill each entry up to a multiple of eight bytes.
    at += (end - at + 8) & ~7;
  }
  // An extension in lower case changes what the entries mean: the index is split in two files, or sparse.
  for (; at < index.length - CHECKSUM_BYTES; at += 8 + index.readUInt32BE(at + 4))
    if (!/[A-Z]/.test(index.toString('latin1', at, at + 1))) return undefined;
  return entries;
}
