// What became of a path that is gone.
import { groupBy } from '../base/collections.ts';
import type { Context } from '../context/context.ts';
import { memoized } from '../workspace/memoized.ts';
import { type Commit, shortId } from './history.ts';
import type { PastFiles } from './past-files.ts';
import { twinOf } from './twins.ts';
import { uncommittedMoves } from './uncommitted.ts';

export interface PathMoves {
  /** The path that is gone. */
  from: string;
  /** Where the file or folder is now. Undefined when it was deleted. */
  to: string | undefined;
  /** The steps, oldest first. Undefined is a step that is not committed yet. */
  commits: (Commit | undefined)[];
  /** Its last path, which differs from `from` when it was renamed before it was deleted. */
  last: string;
  /** A copy that one step made beside the rename, which leaves it open which of the two is meant. */
  twin?: string;
}

/** A folder counts as moved to where most of its files went. At most this many of them are followed. */
const SAMPLE = 40;

/** "renamed to docs/new.md in 1a2b3c4", or "deleted in 1a2b3c4". */
export function describePathMoves({ from, to, commits, last, twin }: PathMoves): string {
  if (to !== undefined) return `renamed to ${to} in ${describeSteps(commits)}${twin ? `, or perhaps to ${twin}` : ''}`;
  const deleted = `deleted in ${describeSteps(commits.slice(-1))}`;
  return last === from ? deleted : `renamed to ${last} in ${describeSteps(commits.slice(0, -1))}, then ${deleted}`;
}

export const describeSteps = (commits: PathMoves['commits']): string =>
  commits.map((commit) => (commit ? shortId(commit) : 'the working tree')).join(', then ');

/** Of the last file or folder that lay at this path. Undefined when git never tracked one. */
export const pathMovesOf = memoized(
  async (context: Context, past: PastFiles, path: string): Promise<PathMoves | undefined> => {
    const last = past.history.lastCommit(path);
    const files = past.history.pathsUnder(path);
    if (files.length > 0) return pathMovesOfFolder(context, past, path, files);
    return last && pathMovesAfter(context, past, past.history.addedIn(path) ?? last, path);
  },
);

/** Follows the file that `start` has at this path. When it never moved, there are no commits. */
export async function pathMovesAfter(
  context: Context,
  past: PastFiles,
  start: Commit,
  from: string,
): Promise<PathMoves> {
  const { history } = past;
  const isHere = (path: string): boolean => context.workspace.tree.source.entries.has(path);
  const commits: PathMoves['commits'] = [];
  let [last, seen] = [from, start];
  let twin: string | undefined;
  for (;;) {
    const since = seen;
    const deletions = history
      .touchesOf(last)
      .filter(({ commit, change }) => change === 'deleted' && !history.includes(since, commit))
      .map(({ commit }) => commit)
      .filter((commit) => !commits.includes(commit));
    const commit = deletions.at(-1);
    if (!commit) break;
    const next = await past.renamedTo({ commit, path: last });
    // A file that was deleted and then brought back is still that file.
    const isBack = next === undefined && (deletions.length > 1 || isHere(last));
    if (!isBack) commits.push(commit);
    if (!isBack && next === undefined) return { from, to: undefined, commits, last };
    if (isBack && deletions.length === 1) break;
    if (next !== undefined) twin ??= await twinOf(context, past, { commit, from: last, to: next });
    [last, seen] = [next ?? last, commit];
    if (isBack && !history.includes(commit, since)) break;
  }
  if (isHere(last)) return { from, to: last, commits, last, twin };
  const { gone, renames } = await uncommittedMoves(context, past);
  const to = renames.get(last);
  // Else a merge dropped it, which shows in no commit of its own.
  return {
    from,
    to,
    commits: [...commits, gone.has(last) ? undefined : history.lastCommit(last)],
    last: to ?? last,
    twin,
  };
}

async function pathMovesOfFolder(
  context: Context,
  past: PastFiles,
  from: string,
  files: readonly string[],
): Promise<PathMoves | undefined> {
  const { history } = past;
  // The files that went last are those that the folder held when it went.
  const ends = files.flatMap((path) =>
    history
      .touchesOf(path)
      .slice(0, 1)
      .map((touch) => ({ path, ...touch })),
  );
  const alive = ends.filter(({ change }) => change !== 'deleted');
  const [newest] = ends.map(({ commit }) => commit).sort((a, b) => history.compare(a, b));
  const held = alive.length > 0 ? alive : ends.filter(({ commit }) => commit === newest);
  const stride = Math.ceil(held.length / SAMPLE);
  const sample = held.filter((_, index) => index % stride === 0);
  const allMoves = await Promise.all(
    sample.map(({ path, commit }) => pathMovesAfter(context, past, history.addedIn(path) ?? commit, path)),
  );

  const folderOf = (pathMoves: PathMoves): string | undefined => {
    const rest = pathMoves.from.slice(from.length);
    return pathMoves.to?.endsWith(rest) ? pathMoves.to.slice(0, -rest.length) : undefined;
  };
  const [to, agreed] =
    [...groupBy(allMoves, folderOf)].find(([dir, group]) => dir && group.length > allMoves.length / 2) ?? [];
  if (to !== undefined && agreed) {
    const twins = agreed.flatMap((it) => (it.twin === undefined ? [] : (folderOf({ ...it, to: it.twin }) ?? [])));
    return { from, to, commits: agreed[0]?.commits ?? [], last: to, twin: twins[agreed.length >> 1] };
  }
  return allMoves[0] && { from, to: undefined, commits: allMoves[0].commits.slice(0, 1), last: from };
}
