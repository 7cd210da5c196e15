// The log, indexed by path. It is what the cache holds, so it is made of few, flat values.
import { composed } from '../workspace/listing.ts';
import { type Change, CHANGES, type Log, type LogEntry, markOf, readMark } from './log.ts';

export type Row = [id: string, parents: number[], seconds: number, subject: string];

export interface CommitLog {
  /** Parents come first, and HEAD is last. */
  commits: Row[];
  /** Every path below the root that a commit touched, composed and sorted. */
  paths: string[];
  /** For each of `paths`, its touches as text: a run decodes the few that it needs. */
  touches: string[];
  /** The paths that git spells otherwise. */
  spellings: [path: string, spelling: string][];
}

export interface Mark {
  /** A position in `commits`. */
  index: number;
  change: Change;
}

export const EMPTY_LOG: CommitLog = { commits: [], paths: [], touches: [], spellings: [] };

export const headOf = ({ commits }: CommitLog): string | undefined => commits.at(-1)?.[0];

export const marksIn = (touches: string | undefined): Mark[] =>
  (touches ? touches.split(',') : []).map(Number).map(readMark);

/** The commit log of `head`, from that of any other commit and the part of the log that it lacks. */
export function extendCommitLog(old: CommitLog, { entries, marks }: Log, head: string, prefix: string): CommitLog {
  const commits = [...old.commits];
  const positions = new Map(commits.map(([id], index) => [id, index]));
  // The number that each mark of the new part gets in the whole. It is negative for a commit that is known already.
  const renumbered = new Int32Array(entries.length * CHANGES.length).fill(-1);
  for (let at = entries.length - 1; at >= 0; at -= 1) {
    const { id, parents, seconds, subject } = entries[at] as LogEntry;
    if (positions.has(id)) continue;
    for (const change of CHANGES) renumbered[markOf(at, change)] = markOf(commits.length, change);
    positions.set(id, commits.length);
    commits.push([id, parents.flatMap((parent) => positions.get(parent) ?? []), seconds, subject]);
  }
  const top = positions.get(head);
  if (top === undefined) throw new Error('the output of git log lacks HEAD');
  return reachableFrom({ commits, ...withTouches(old, marks, renumbered, prefix) }, top);
}

function withTouches(
  old: CommitLog,
  marks: Log['marks'],
  renumbered: Int32Array,
  prefix: string,
): Omit<CommitLog, 'commits'> {
  const touches = new Map(old.paths.map((path, at) => [path, old.touches[at] ?? '']));
  const spellings = new Map(old.spellings);
  for (const [fromTop, newestFirst] of marks) {
    const added = fromTop.startsWith(prefix) ? listOf(newestFirst, renumbered) : '';
    if (added === '') continue;
    const spelling = fromTop.slice(prefix.length);
    const path = composed(spelling);
    if (path !== spelling) spellings.set(path, spelling);
    const earlier = touches.get(path);
    touches.set(path, earlier ? `${earlier},${added}` : added);
  }
  const paths = [...touches.keys()].sort();
  return { paths, touches: paths.map((path) => touches.get(path) ?? ''), spellings: [...spellings] };
}

function listOf(newestFirst: readonly number[], renumbered: Int32Array): string {
  const list: number[] = [];
  for (let at = newestFirst.length - 1; at >= 0; at -= 1) {
    const mark = renumbered[newestFirst[at] as number] as number;
    if (mark >= 0) list.push(mark);
  }
  return list.join();
}

/** After an amend, a rebase or a switch of branch, some commits are no longer part of the history. */
function reachableFrom(log: CommitLog, top: number): CommitLog {
  const reached = new Set([top]);
  for (const index of reached) for (const parent of log.commits[index]?.[1] ?? []) reached.add(parent);
  if (reached.size === log.commits.length) return log;

  const moved = new Map([...reached].sort((a, b) => a - b).map((index, position) => [index, position]));
  const commits = log.commits
    .filter((_, index) => reached.has(index))
    .map(([id, parents, ...rest]): Row => [id, parents.flatMap((parent) => moved.get(parent) ?? []), ...rest]);
  const touches = log.touches.map((text) =>
    marksIn(text)
      .filter(({ index }) => reached.has(index))
      .map(({ index, change }) => markOf(moved.get(index) ?? 0, change))
      .join(),
  );
  const paths = log.paths.filter((_, at) => touches[at]);
  return { commits, paths, touches: touches.filter(Boolean), spellings: log.spellings };
}
