// Finds the change in which some files lost a name.
import { sha256 } from '../../base/hashes.ts';
import type { Context } from '../../context/context.ts';
import { type Commit, type History, shortId } from '../../history/history.ts';
import type { PastFiles } from '../../history/past-files.ts';
import { currentText } from '../../history/substance.ts';
import { memoized } from '../../workspace/memoized.ts';

/** The text of a file in one state of the repository. Empty when there is none. */
export type TextAt = (path: string) => Promise<string>;

export interface Loss {
  /** Undefined when the change is not committed yet. */
  commit: Commit | undefined;
  /** The commit before it. */
  parent: Commit | undefined;
  file: string;
  before: TextAt;
  after: TextAt;
}

export interface Search {
  /** Names all that `holds` depends on, since the answer is kept between runs. */
  id: string;
  /** Files that lack the name now, or that are gone. */
  files: readonly string[];
  holds(path: string, commit: Commit): Promise<boolean>;
  /** False spares a look at each of these versions. Every search of the file gets the very same lists. */
  mayHold?(path: string, versions: readonly Commit[]): Promise<boolean>;
}

/** What became of a name. */
export interface NameChange {
  /** Undefined when the change is not committed yet. */
  commit: Commit | undefined;
  /** The file that lost it. */
  file: string;
  renamedTo?: string;
  /** The change kept the thing and gave it another name. Otherwise `renamedTo` is a guess. */
  isProven: boolean;
}

/** "in 1a2b3c4", or words for a change that is not committed. */
export const whenOf = ({ commit }: { commit: Commit | undefined }): string =>
  commit ? `in ${shortId(commit)}` : 'in an uncommitted change';

/** Most names were lost lately, so the newest versions of a file are read first, and few at a time. */
const ROUNDS = [8, 56, 128, 256, 384, 512, 640, 768, 896, 1024];

/** For a search that needs only the file's own text. */
export const byText =
  (past: PastFiles, holds: (path: string, text: string) => boolean): Search['holds'] =>
  async (path, commit) =>
    holds(path, await textAt(past, commit)(path));

export const textAt =
  (past: PastFiles, commit: Commit | undefined): TextAt =>
  async (path) =>
    (commit && (await past.textOf({ commit, path }))) ?? '';

/** The newest such change. Undefined when none of the files ever held the name. */
export async function findLoss(context: Context, past: PastFiles, search: Search): Promise<Loss | undefined> {
  const { history } = past;
  const { head } = history;
  if (!head) return undefined;
  const key = `lost ${head.id} ${sha256(JSON.stringify([search.id, search.files]))}`;
  const found = await past.answers.recall(key, async () => {
    const losses = await Promise.all(search.files.map((file) => lossIn(context, past.history, search, file)));
    const [newest] = losses
      .filter((loss) => loss !== undefined)
      .sort((a, b) => (a.commit && b.commit ? history.compare(a.commit, b.commit) : a.commit ? 1 : b.commit ? -1 : 0));
    return past.isIncomplete ? undefined : newest ? { file: newest.file, id: newest.commit?.id } : null;
  });
  if (!found) return undefined;
  const { file, id } = found;
  const commit = history.touchesOf(file).find((touch) => touch.commit.id === id)?.commit;
  const parent = commit ? history.parentsOf(commit)[0] : head;
  const after: TextAt = commit ? textAt(past, commit) : async (path) => currentText(context, path);
  return { commit, parent, file, before: textAt(past, parent), after };
}

interface Round {
  /** What replaced each version. HEAD's was replaced in the working tree. */
  changes: (Commit | undefined)[];
  versions: Commit[];
}

/** Each version is the first parent of the commit that replaced it. */
const roundsOf = memoized((_context: Context, history: History, file: string): Round[] => {
  const all = [undefined, ...history.touchesOf(file).map(({ commit }) => commit)].flatMap((change) => {
    const version = change ? history.parentsOf(change)[0] : history.head;
    return version ? { change, version } : [];
  });
  return ROUNDS.map((end, round) => all.slice(ROUNDS[round - 1] ?? 0, end))
    .filter((some) => some.length > 0)
    .map((some) => ({ changes: some.map((it) => it.change), versions: some.map((it) => it.version) }));
});

async function lossIn(
  context: Context,
  history: History,
  search: Search,
  file: string,
): Promise<{ file: string; commit: Commit | undefined } | undefined> {
  for (const { changes, versions } of roundsOf(context, history, file)) {
    if (search.mayHold && !(await search.mayHold(file, versions))) continue;
    const held = await Promise.all(versions.map((version) => search.holds(file, version)));
    for (const [at, commit] of changes.entries()) {
      if (held[at] && (!commit || !(await search.holds(file, commit)))) return { file, commit };
    }
  }
  return undefined;
}
