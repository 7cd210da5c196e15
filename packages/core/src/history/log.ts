// The one pass over git's log: what to ask, and how to read the answer.
import { detached } from '../base/text.ts';

export const CHANGES = ['added', 'modified', 'deleted'] as const;
export type Change = (typeof CHANGES)[number];

export interface LogEntry {
  id: string;
  parents: string[];
  /** The committer's time, in seconds. */
  seconds: number;
  subject: string;
}

export interface Log {
  /** In git's order, which has children before their parents. */
  entries: LogEntry[];
  /** By path from the top of the repository, as git spells it. Each mark has a position in `entries`. */
  marks: [path: string, marks: number[]][];
}

/** One number for a commit's position and what it did to a path. */
export const markOf = (position: number, change: Change): number => position * CHANGES.length + CHANGES.indexOf(change);

export const readMark = (mark: number): { index: number; change: Change } => ({
  index: Math.floor(mark / CHANGES.length),
  change: CHANGES[mark % CHANGES.length] ?? 'modified',
});

/** A user's settings must not change the answer, and one commit id must always stand for one history. */
export const PLAIN_GIT = [
  'core.useReplaceRefs=false',
  'diff.relative=false',
  'log.follow=false',
  'trailer.separators=:',
].flatMap((setting) => ['-c', setting]);

/** By default git keeps the packs of the whole history mapped, which doubles its memory and saves no time. */
const LOW_MEMORY = ['core.deltaBaseCacheLimit=16m', 'core.packedGitWindowSize=8m', 'core.packedGitLimit=48m'];

const HEADER = '\u0001';
const FORMAT = ['%x01%H', '%P', '%ct', '%s'].join('%x00');

/** Lists the commits that `head` has and `known` lacks. A merge lists what differs from all of its parents. */
export function logArguments(head: string, known: string | undefined, prefix: string): string[] {
  return [
    ...PLAIN_GIT,
    ...LOW_MEMORY.flatMap((setting) => ['-c', setting]),
    ...'log -z -c --root --topo-order --name-status --no-renames --ignore-submodules=none -O/dev/null'.split(' '),
    ...'--no-color --no-notes --no-decorate --no-ext-diff --no-textconv --encoding=UTF-8 --ignore-missing'.split(' '),
    `--format=${FORMAT}`,
    head,
    ...(known ? [`^${known}`] : []),
    // Every commit is still listed, with its true parents.
    ...(prefix ? ['--full-history', '--sparse', '--', '.'] : ['--']),
  ];
}

/** A merge has one letter for each parent. */
function changeOf(status: string): Change {
  if (status.length === 1) return status === 'A' ? 'added' : status === 'D' ? 'deleted' : 'modified';
  return /^A+$/.test(status) ? 'added' : /^D+$/.test(status) ? 'deleted' : 'modified';
}

const HEADER_FIELDS = 4;

/** Fields are taken by position, so no path or subject can pass for a header. */
export function parseLog(pieces: Iterable<Buffer>): Log {
  const entries: LogEntry[] = [];
  const byPath = new Map<string, number[]>();
  let rest = '';
  for (const piece of pieces) {
    // One character for each byte, so that a piece may end anywhere.
    const fields = (rest + piece.toString('latin1')).split('\0');
    rest = fields.slice(readFields(fields, entries, byPath)).join('\0');
  }
  if (/[^\n]/.test(rest)) throw new Error('the output of git log is cut short');
  return { entries, marks: Array.from(byPath, ([path, marks]) => [asUtf8(path), marks]) };
}

/** Takes each whole header, and each status with its path. The last field is never whole. Returns how many it took. */
function readFields(fields: readonly string[], entries: LogEntry[], byPath: Map<string, number[]>): number {
  for (let at = 0; ;) {
    const field = (fields[at] ?? '').trimStart();
    const size = field === '' ? 1 : field[0] === HEADER ? HEADER_FIELDS : 2;
    if (at + size >= fields.length) return at;
    if (size === HEADER_FIELDS) entries.push(entryOf(fields.slice(at, at + size)));
    else if (size === 2) {
      if (entries.length === 0) throw new Error('the output of git log does not start with a commit');
      const mark = markOf(entries.length - 1, changeOf(field));
      const path = fields[at + 1] ?? '';
      if (!byPath.get(path)?.push(mark)) byPath.set(detached(path), [mark]);
    }
    at += size;
  }
}

const entryOf = (header: readonly string[]): LogEntry => ({
  id: detached(header[0]?.trimStart().slice(HEADER.length) ?? ''),
  parents: header[1] ? detached(header[1]).split(' ') : [],
  seconds: Number(header[2]) || 0,
  subject: asUtf8(detached(header[3] ?? '')),
});

const asUtf8 = (bytewise: string): string =>
  /[\x80-\xff]/.test(bytewise) ? Buffer.from(bytewise, 'latin1').toString() : bytewise;
