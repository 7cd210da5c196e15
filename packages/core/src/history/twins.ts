// When a commit puts one file in several places, git calls one of them the rename, and may pick any.
import { nameOf } from '../base/paths.ts';
import type { Context } from '../context/context.ts';
import { memoized } from '../workspace/memoized.ts';
import type { Commit, History } from './history.ts';
import { SAME_FILE, sharedEnding, similarity, weighLines } from './pairing.ts';
import { comparableText, keyOf, type PastFiles } from './past-files.ts';
import { originsOf } from './renames.ts';

export interface Rename {
  commit: Commit;
  from: string;
  to: string;
}

/** Each is read, and a commit may add hundreds of files of one name. */
const MOST_RIVALS = 8;

/** A rival that is less like the old file than git's choice, by no more than this, is as good a choice. */
const MARGIN = 0.1;

const everNamed = memoized((_context: Context, history: History, name: string): string[] =>
  history.paths.filter((path) => path.endsWith(name) && nameOf(path) === name),
);

/** Another file that the commit made of the old one, and that a reference to the old one may mean just as well. */
export async function twinOf(context: Context, past: PastFiles, rename: Rename): Promise<string | undefined> {
  const { history } = past;
  const { commit, from, to } = rename;
  const isAdded = (path: string): boolean =>
    history.touchesOf(path).some((touch) => touch.commit === commit && touch.change === 'added');
  const twin = await past.answers.recall(`twin ${keyOf({ commit, path: from })}`, async () => {
    const rivals = [...new Set([nameOf(from), nameOf(to)])]
      .flatMap((name) => everNamed(context, history, name))
      .filter((path) => path !== to && sharedEnding(from, path) >= sharedEnding(from, to) && isAdded(path));
    if (rivals.length === 0) return null;
    const origins = originsOf(await past.renamesIn(commit));
    return firstCopy(past, rename, rivals.filter((path) => !origins.has(path)).slice(0, MOST_RIVALS));
  });
  return twin ?? undefined;
}

/** Null when none is a copy, and undefined when this clone lacks the content. */
async function firstCopy(
  past: PastFiles,
  { commit, from, to }: Rename,
  rivals: readonly string[],
): Promise<string | null | undefined> {
  const [parent] = past.history.parentsOf(commit);
  if (!parent || rivals.length === 0) return null;
  const [old, chosen, ...others] = await Promise.all([
    past.bytesOf({ commit: parent, path: from }),
    ...[to, ...rivals].map((path) => past.bytesOf({ commit, path })),
  ]);
  if (!old || !chosen) return undefined;
  const lines = weighLines(comparableText(old));
  const likenessOf = (bytes: Buffer): number =>
    bytes.equals(old) ? 1 : similarity(lines, weighLines(comparableText(bytes)));
  const least = Math.max(likenessOf(chosen) - MARGIN, SAME_FILE);
  return rivals[others.findIndex((bytes) => bytes && likenessOf(bytes) >= least)] ?? null;
}
