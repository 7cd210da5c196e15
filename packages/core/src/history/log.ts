// The one pass over git's log: what to ask, and how to read the answer.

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
  let header: string[] | undefined;
  let mark: number | undefined;
  let rest: Buffer = Buffer.alloc(0);
  for (const piece of pieces) {
    const bytes = Buffer.concat([rest, piece]);
    // One character for each byte, so that positions in the two are the same. A slice of it would keep all of it in
    // memory, so each field that is kept is decoded by itself.
    const text = bytes.toString('latin1');
    let start = 0;
    for (let end = text.indexOf('\0'); end >= 0; start = end + 1, end = text.indexOf('\0', start)) {
      if (header) {
        if (header.push(bytes.toString('utf8', start, end)) < HEADER_FIELDS) continue;
        entries.push(entryOf(header));
        header = undefined;
      } else if (mark !== undefined) {
        if (!byPath.get(text.slice(start, end))?.push(mark)) byPath.set(bytes.toString('latin1', start, end), [mark]);
        mark = undefined;
      } else {
        while (text[start] === '\n') start += 1;
        if (text[start] === HEADER) header = [bytes.toString('utf8', start + 1, end)];
        else if (start < end && entries.length === 0)
          throw new Error('the output of git log does not start with a commit');
        else if (start < end) mark = markOf(entries.length - 1, changeOf(text.slice(start, end)));
      }
    }
    rest = bytes.subarray(start);
  }
  if (header || mark !== undefined || rest.some((byte) => byte !== 0x0a))
    throw new Error('the output of git log is cut short');
  return { entries, marks: Array.from(byPath, ([path, marks]) => [asUtf8(path), marks]) };
}

function entryOf([id = '', parents = '', seconds, subject = '']: readonly string[]): LogEntry {
  return {
    id,
    parents: parents.split(' ').filter(Boolean),
    seconds: Number(seconds) || 0,
    subject,
  };
}

const asUtf8 = (bytewise: string): string =>
  /[\x80-\xff]/.test(bytewise) ? Buffer.from(bytewise, 'latin1').toString() : bytewise;
