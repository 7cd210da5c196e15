// The log, indexed by path. It is what the cache holds, so it is made of few, flat values.
import { composed } from '../workspace/listing.ts';
import { type Change, CHANGES, type Log, markOf, readMark } from './log.ts';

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
  for (const { id, parents, seconds, subject } of entries.toReversed()) {
    if (positions.has(id)) continue;
    positions.set(id, commits.length);
    commits.push([id, parents.flatMap((parent) => positions.get(parent) ?? []), seconds, subject]);
  }
  // The number that each mark of the new part gets in the whole. It is negative for a commit that is known already.
  const renumbered = entries.flatMap(({ id }) => {
    const position = positions.get(id) ?? -1;
    return CHANGES.map((change) => (position < old.commits.length ? -1 : markOf(position, change)));
  });

  const touches = new Map(old.paths.map((path, at) => [path, old.touches[at] ?? '']));
  const spellings = new Map(old.spellings);
  for (const [fromTop, newestFirst] of marks) {
    if (!fromTop.startsWith(prefix)) continue;
    const spelling = fromTop.slice(prefix.length);
    const path = composed(spelling);
    if (path !== spelling) spellings.set(path, spelling);
    const added = newestFirst.map((mark) => renumbered[mark] ?? -1).filter((mark) => mark >= 0);
    const earlier = touches.get(path);
    if (added.length > 0) touches.set(path, (earlier ? `${earlier},` : '') + added.reverse().join());
  }
  const paths = [...touches.keys()].sort();
  const all = { commits, paths, touches: paths.map((path) => touches.get(path) ?? ''), spellings: [...spellings] };
  const top = positions.get(head);
  if (top === undefined) throw new Error('the output of git log lacks HEAD');
  return reachableFrom(all, top);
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
