// When a commit puts one file in several places, git calls one of them the rename, and may pick any.
import { dirOf, extensionOf, nameOf } from '../base/paths.ts';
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

const everIn = memoized((_context: Context, history: History, dir: string, extension: string): string[] =>
  history.pathsIn(dir).filter((path) => dirOf(path) === dir && extensionOf(path) === extension),
);

/**
 * Another file that the commit made of the old one, and that a reference to the old one may mean just as well. It is
 * looked for under the old and the new name, and beside the new file.
 */
export async function twinOf(context: Context, past: PastFiles, rename: Rename): Promise<string | undefined> {
  const key = keyOf({ commit: rename.commit, path: rename.from });
  const rivals = (await past.answers.recall(`rivals ${key}`, () => rivalsOf(context, past, rename))) ?? [];
  if (rivals.length === 0) return undefined;
  const twin = await past.answers.recall(`twin ${key}`, () => firstCopy(past, rename, rivals));
  return twin === undefined ? rivals[0] : (twin ?? undefined);
}

async function rivalsOf(context: Context, past: PastFiles, { commit, from, to }: Rename): Promise<string[]> {
  const { history } = past;
  const namesakes = [nameOf(from), nameOf(to)].flatMap((name) => everNamed(context, history, name));
  const neighbours = nameOf(from) === nameOf(to) ? [] : everIn(context, history, dirOf(to), extensionOf(to));
  const added = [...new Set([...namesakes, ...neighbours])].filter(
    (path) => path !== to && history.wasAddedIn(commit, path) && sharedEnding(from, path) >= sharedEnding(from, to),
  );
  if (added.length === 0) return [];
  const origins = originsOf(await past.renamesIn(commit));
  return added.filter((path) => !origins.has(path)).slice(0, MOST_RIVALS);
}

/** Null when none is a copy, and undefined when this clone lacks the content. */
async function firstCopy(
  past: PastFiles,
  { commit, from, to }: Rename,
  rivals: readonly string[],
): Promise<string | null | undefined> {
  const [parent] = past.history.parentsOf(commit);
  if (!parent) return null;
  const [old, chosen, ...others] = await Promise.all([
    past.bytesOf({ commit: parent, path: from }),
    ...[to, ...rivals].map((path) => past.bytesOf({ commit, path })),
  ]);
  if (!old || !chosen || others.includes(undefined)) return undefined;
  const lines = weighLines(comparableText(old));
  const likenessOf = (bytes: Buffer): number =>
    bytes.equals(old) ? 1 : similarity(lines, weighLines(comparableText(bytes)));
  const least = Math.max(likenessOf(chosen) - MARGIN, SAME_FILE);
  return rivals[others.findIndex((bytes) => bytes && likenessOf(bytes) >= least)] ?? null;
}
