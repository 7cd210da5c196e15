// The names that the source once declared. Reading every commit takes many seconds, so a sample of them is read.
import { batchesOf, compareText } from '../../base/collections.ts';
import { detached } from '../../base/text.ts';
import type { Context } from '../../context/context.ts';
import { readBlobs, visitBlobs } from '../../git/blobs.ts';
import { fieldsOf, GitError, longOutputOf } from '../../git/git.ts';
import { DIFF_FLAGS } from '../../git/state.ts';
import { PLAIN_GIT } from '../../history/log.ts';
import { historyStatus } from '../../history/status.ts';
import { changedSince } from '../../workspace/commit-tree.ts';
import { composed } from '../../workspace/listing.ts';
import { memoized } from '../../workspace/memoized.ts';
import { asciiOf, LARGEST_SOURCE, likelyDeclaredIn } from './declared.ts';
import { Shelf } from './kept.ts';
import { isOwnSource, sourceState } from './sources.ts';

/** A version of a source file that has been changed or deleted since. */
export interface OldVersion {
  commit: string;
  path: string;
  blob: string;
}

interface PastNames {
  /** The newest first. */
  versions: OldVersion[];
  /** A line for each name, with the positions in `versions` of the files that seem to declare it. */
  lines: string;
  /** The blobs that this clone lacks. Undefined when it lacks even the trees. */
  absent: string[] | undefined;
}

/** The files kept for each name. Several may pass it on, and only one declares it. */
const MOST_FILES = 4;
const MOST_VERSIONS = 8000;
const BLOBS_AT_ONCE = 2000;

const committedShelf = new Shelf<PastNames>('past-names');
const uncommittedShelf = new Shelf<PastNames>('uncommitted-names');

export interface Sightings {
  /** The newest first. */
  versions: OldVersion[];
  /** False when this clone lacks some of the old content. */
  isComplete: boolean;
}

/** Undefined without history. */
export const sightingsOf = memoized(async (context: Context, name: string): Promise<Sightings | undefined> => {
  if (historyStatus(context) !== 'ok') return undefined;
  const parts = await pastOf(context);
  const versions = parts.flatMap(({ lines, versions: all }) => {
    const start = lines.indexOf(`\n${name} `);
    const positions =
      start < 0
        ? []
        : lines
            .slice(start, lines.indexOf('\n', start + 1))
            .split(' ')
            .slice(1);
    return positions.flatMap((at) => all[Number(at)] ?? []);
  });
  return { versions, isComplete: parts.every(isWhole) };
});

const isWhole = ({ absent }: PastNames): boolean => absent?.length === 0;

/** Sets git to work, which goes on while other checks run. */
export function startPast(context: Context): void {
  // Whoever needs the result meets the error.
  if (historyStatus(context) === 'ok') committedNames(context).catch(() => {});
}

const pastOf = memoized(async (context: Context): Promise<PastNames[]> => {
  context.workspace.noteHistory();
  const parts = await Promise.all([uncommittedNames(context), committedNames(context)]);
  if (!parts.every(isWhole)) context.workspace.noteOutside('absent objects');
  return parts;
});

const committedNames = memoized((context: Context): Promise<PastNames> => {
  const { root, tree } = context.workspace;
  const head = tree.source.repository?.head;
  return kept(context, committedShelf, head, async () => (head ? replacedVersions(root, head) : []));
});

function uncommittedNames(context: Context): Promise<PastNames> {
  const { workspace } = context;
  const commit = workspace.tree.source.repository?.head;
  return kept(context, uncommittedShelf, `${commit} ${sourceState(context)}`, async () =>
    commit
      ? [...(await changedSince(workspace.tree, commit))].flatMap(([path, old]) =>
          old?.kind === 'file' && isOwnSource(path) ? [{ commit, path, blob: old.id }] : [],
        )
      : [],
  );
}

function kept(
  context: Context,
  shelf: Shelf<PastNames>,
  key: string | undefined,
  list: () => Promise<OldVersion[]>,
): Promise<PastNames> {
  const { root } = context.workspace;
  const compute = async (): Promise<PastNames> => {
    const versions = await unlessAbsent(list());
    return versions ? namesIn(root, versions) : { versions: [], lines: '', absent: undefined };
  };
  // A fetch may have brought what was absent.
  const holds = async ({ absent }: PastNames): Promise<boolean> =>
    absent !== undefined && (await blobsOf(root, absent.slice(0, BLOBS_AT_ONCE))).size === 0;
  return shelf.get(context, key, compute, holds);
}

/** A partial clone makes git fail, since it may not fetch. */
const unlessAbsent = <T>(answer: Promise<T>): Promise<T | undefined> =>
  answer.catch((error: unknown) => {
    if (error instanceof GitError) return undefined;
    throw error;
  });

export const blobsOf = async (root: string, ids: readonly string[]): Promise<Map<string, Buffer>> =>
  (await unlessAbsent(readBlobs(root, ids))) ?? new Map();

/**
 * Takes every recent commit, and fewer the older they are. Positions count from the first commit, so a new commit
 * changes little of the sample. A name is missed only if it lived for a short time, long ago.
 */
export function sampleOf<T>(newestFirst: readonly T[]): T[] {
  const { length } = newestFirst;
  const density = Math.max(Math.floor(8192 / length), 2);
  return newestFirst.filter((_commit, age) => {
    const step = 2 ** Math.floor(Math.log2(Math.max(age / density, 1)));
    return (length - 1 - age) % step === 0;
  });
}

/** Each version that one commit of the sample has, and the next does not. */
async function replacedVersions(root: string, head: string): Promise<OldVersion[]> {
  const line = await longOutputOf(root, [...PLAIN_GIT, 'rev-list', '--first-parent', head, '--']);
  const sample = sampleOf(line.trim().split('\n'));
  if (sample.length < 2) return [];
  // git takes the second commit of a line for the parent of the first.
  const input = sample
    .slice(1)
    .map((older, at) => `${sample[at]} ${older}\n`)
    .join('');
  const args = [...PLAIN_GIT, 'diff-tree', '--stdin', '-r', '--raw', '--no-abbrev', '--diff-filter=MDT', ...DIFF_FLAGS];
  const fields = fieldsOf(await longOutputOf(root, args, { input }));
  const versions = new Map<string, OldVersion>();
  for (let at = 0, commit = ''; at < fields.length && versions.size < MOST_VERSIONS; at += 1) {
    const field = fields[at] ?? '';
    if (!field.startsWith(':')) commit = sample[sample.indexOf(field) + 1] ?? '';
    else {
      // ":100644 100644 <old id> <new id> M", and then the path.
      const path = fields[(at += 1)] ?? '';
      const blob = field.startsWith(':100') && isOwnSource(path) ? field.split(' ')[2] : undefined;
      if (blob && !versions.has(blob))
        versions.set(blob, { commit, path: detached(composed(path)), blob: detached(blob) });
    }
  }
  return [...versions.values()];
}

/** The versions of one file are read in a row, so that each is searched only for what the newer ones lack. */
async function namesIn(root: string, versions: OldVersion[]): Promise<PastNames> {
  const places = new Map<string, number[]>();
  const byPath = versions
    .map((version, position) => ({ ...version, position }))
    .sort((a, b) => compareText(a.path, b.path));
  const unread = new Map(byPath.map((version) => [version.blob, version]));
  let file = { path: '', seen: new Set<string>() };
  const add = (blob: string, bytes: Buffer): void => {
    const version = unread.get(blob);
    unread.delete(blob);
    if (!version || bytes.length > LARGEST_SOURCE) return;
    if (file.path !== version.path) file = { path: version.path, seen: new Set() };
    for (const name of likelyDeclaredIn(asciiOf(bytes), file.seen)) {
      const known = places.get(name);
      if (!known) places.set(detached(name), [version.position]);
      else if (versions[known.at(-1) as number]?.path !== version.path) known.push(version.position);
    }
  };
  for (const ids of batchesOf([...unread.keys()], BLOBS_AT_ONCE)) await unlessAbsent(visitBlobs(root, ids, add));
  let lines = '';
  for (const [name, positions] of places)
    lines += `\n${name} ${positions
      .sort((a, b) => a - b)
      .slice(0, MOST_FILES)
      .join(' ')}`;
  return { versions, lines: `${lines}\n`, absent: [...unread.keys()] };
}
