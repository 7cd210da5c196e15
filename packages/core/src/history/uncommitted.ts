// The moves since HEAD. git sees only staged ones, and none in an Nx `Tree`, so they are found from the contents.
import { groupBy } from '../collections.ts';
import type { Context } from '../context.ts';
import { unlessUnreadable } from '../errors.ts';
import { fieldsOf, git } from '../workspace/git.ts';
import { canonical, sha256 } from '../workspace/hashes.ts';
import { composed } from '../workspace/listing.ts';
import { extensionOf, nameOf } from '../workspace/paths.ts';
import { type Archive, comparableText } from './archive.ts';
import { type LineWeights, pairByPath, SAME_FILE, sharedEnding, similarity, weighLines } from './pairing.ts';
import type { Renames } from './renames.ts';

export interface Uncommitted {
  /** The files that HEAD has and the tree lacks, moved ones included. */
  gone: ReadonlySet<string>;
  renames: Renames;
  /** From each new path to its old one. */
  origins: Renames;
}

/** Up to this many pairs, an edited file is compared with every other. Past it, only with those of its name. */
const MOST_PAIRS = 40_000;

interface Content {
  path: string;
  hash: string;
  text: string;
}

export function uncommittedMoves(context: Context, archive: Archive): Promise<Uncommitted> {
  return context.workspace.memo('uncommitted moves', async () => {
    const { head } = archive.history;
    const { tree, root } = context.workspace;
    const listing = head ? await git(root, ['ls-tree', '-z', '-r', '--name-only', head.id]) : '';
    const committed = new Set(fieldsOf(listing).map(composed));
    const gone = new Set([...committed].filter((path) => !tree.source.entries.has(path)));
    const added =
      gone.size > 0 ? tree.paths.filter((path) => !committed.has(path) && tree.kindOf(path) === 'file') : [];
    if (!head || added.length === 0) return { gone, renames: new Map(), origins: new Map() };

    const olds = await Promise.all(
      [...gone].map(async (path) => contentOf(path, await archive.bytesOf({ commit: head, path }))),
    );
    const news = added.map((path) =>
      contentOf(
        path,
        unlessUnreadable(() => tree.source.read(path)),
      ),
    );
    const renames = pairContents(olds.flat(), news.flat());
    return { gone, renames, origins: new Map([...renames].map(([from, to]) => [to, from])) };
  });
}

/** An empty file is like every other, so it proves nothing. */
const contentOf = (path: string, bytes: Buffer | null | undefined): Content[] =>
  bytes?.length ? [{ path, hash: sha256(canonical(bytes)), text: comparableText(bytes) }] : [];

const pathsOf = (files: readonly Content[] = []): string[] => files.map(({ path }) => path);

function pairContents(olds: readonly Content[], news: readonly Content[]): Renames {
  const byHash = groupBy(news, ({ hash }) => hash);
  const identical = new Map(
    [...groupBy(olds, ({ hash }) => hash)].flatMap(([hash, group]) => [
      ...pairByPath(pathsOf(group), pathsOf(byHash.get(hash))),
    ]),
  );
  const taken = new Set(identical.values());
  const edited = pairSimilar(
    olds.filter(({ path }) => !identical.has(path)),
    news.filter(({ path }) => !taken.has(path)),
  );
  return new Map([...identical, ...edited]);
}

/** A pair counts when each file is the other's one best match. A match of the same name wins, as it does in git. */
function pairSimilar(olds: readonly Content[], news: readonly Content[]): [string, string][] {
  const kindOf =
    olds.length * news.length > MOST_PAIRS ? nameOf : (path: string): string => extensionOf(path).slice(0, 3);
  const weighed = ({ path, text }: Content): { path: string; weights: LineWeights } => ({
    path,
    weights: weighLines(text),
  });
  const candidates = groupBy(news.map(weighed), ({ path }) => kindOf(path));
  const matches = olds.map(weighed).flatMap((old) =>
    (candidates.get(kindOf(old.path)) ?? []).flatMap(({ path, weights }) => {
      const score = similarity(old.weights, weights);
      return score < SAME_FILE ? [] : [{ from: old.path, to: path, score: score + sharedEnding(old.path, path) }];
    }),
  );
  const bestBy = (side: 'from' | 'to'): unknown[] =>
    [...groupBy(matches, (match) => match[side]).values()].flatMap((group) => {
      const [best, second] = group.sort((a, b) => b.score - a.score);
      return best?.score === second?.score ? [] : [best];
    });
  const [forOld, forNew] = [new Set(bestBy('from')), new Set(bestBy('to'))];
  return matches.filter((match) => forOld.has(match) && forNew.has(match)).map(({ from, to }) => [from, to]);
}
