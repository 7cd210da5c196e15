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

const secondOf = (ms: number): number => Math.floor(ms / 1000);

/** Whether the whole seconds of each file show every edit so far. False when that cannot be told. */
export function secondsShowEveryEdit(root: string, index: Buffer, writtenMs: number): boolean {
  const timeAt = (at: number): number => index.readUInt32BE(at) * 1000 + index.readUInt32BE(at + 4) / 1e6;
  let reads = 0;
  return isTrueOfEveryEntry(index, (at, pathStart, pathEnd) => {
    const mtimeMs = timeAt(at + AT.mtime);
    if (secondOf(mtimeMs) < secondOf(writtenMs)) return true;
    const file = `${root}/${index.toString('utf8', pathStart, pathEnd)}`;
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return false;
    if (secondOf(stats.mtimeMs) !== secondOf(mtimeMs)) return true;
    if (stats.mtimeMs !== mtimeMs || stats.ctimeMs !== timeAt(at + AT.ctime)) return false;
    // The clock ticks every few milliseconds, and an edit within the tick of the index leaves the times as they were.
    if (mtimeMs < writtenMs) return true;
    const id = index.toString('hex', at + AT.id, at + AT.flags);
    return (reads += 1) <= MOST_READ && stats.isFile() && blobId(fs.readFileSync(file)) === id;
  });
}

/** False for an index of another layout. The test gets positions in the index. */
function isTrueOfEveryEntry(index: Buffer, test: (at: number, pathStart: number, pathEnd: number) => boolean): boolean {
  if (![2, 3].includes(index.readUInt32BE(4))) return false;
  let at = HEADER_BYTES;
  for (let left = index.readUInt32BE(8); left > 0; left -= 1) {
    const start = at + AT.path + (index.readUInt16BE(at + AT.flags) & HAS_MORE_FLAGS ? 2 : 0);
    const end = index.indexOf(0, start);
    if (!test(at, start, end)) return false;
    // NULs fill each entry up to a multiple of eight bytes.
    at += (end - at + 8) & ~7;
  }
  // An extension in lower case changes what the entries mean: the index is split in two files, or sparse.
  for (; at < index.length - CHECKSUM_BYTES; at += 8 + index.readUInt32BE(at + 4))
    if (!/[A-Z]/.test(index.toString('latin1', at, at + 1))) return false;
  return true;
}
