// The names that the source has now.
import { isDoc, nameOf } from '../../base/paths.ts';
import { detached, isBinary } from '../../base/text.ts';
import { AGENT_FILES } from '../../checks/subjects.ts';
import type { Context } from '../../context/context.ts';
import { batched } from '../../history/batch.ts';
import { memoized } from '../../workspace/memoized.ts';
import type { Tree } from '../../workspace/tree.ts';
import { asciiOf, LARGEST_SOURCE, likelyDeclaredIn } from './declared.ts';
import { Shelf } from './kept.ts';
import { NearMisses } from './near-miss.ts';
import { bytesIn, sourcesIn, sourceState } from './sources.ts';

export interface Vocabulary {
  /** Every word of the workspace's own source. */
  words: ReadonlySet<string>;
  /** Searches those that it declares. */
  nearMisses: NearMisses;
}

interface Lists {
  words: string;
  declared: string;
}

const listShelf = new Shelf<Lists>('source-names');
const vocabularies = new WeakMap<Lists, Vocabulary>();

const WORD = /[\w$]{4,}/g;

export const vocabularyOf = memoized(async (context: Context): Promise<Vocabulary> => {
  const lists = await listShelf.get(context, sourceState(context), () => listsOf(context.workspace.tree));
  const vocabulary = vocabularies.get(lists) ?? {
    words: new Set(lists.words.split(' ')),
    nearMisses: new NearMisses(lists.declared.split(' ')),
  };
  vocabularies.set(lists, vocabulary);
  return vocabulary;
});

function addAll(known: Set<string>, names: readonly string[]): void {
  for (const name of names) if (!known.has(name)) known.add(detached(name));
}

function listsOf(tree: Tree): Lists {
  const [words, declared] = [new Set<string>(), new Set<string>()];
  for (const path of sourcesIn(tree)) {
    const bytes = bytesIn(tree, path);
    if (!bytes || bytes.length > LARGEST_SOURCE) continue;
    const text = asciiOf(bytes);
    addAll(words, text.match(WORD) ?? []);
    addAll(declared, likelyDeclaredIn(text));
  }
  return { words: [...words].join(' '), declared: [...declared].join(' ') };
}

const answerShelf = new Shelf<[name: string, occurs: boolean][]>('searched-names');

/**
 * Whether any file but a doc has the name, be it a test, an example or a config. That takes a search of the whole
 * tree, so ask only of a name that would otherwise be a finding. Names that are asked together share one search.
 */
export const occursAnywhere = (context: Context, name: string): Promise<boolean | undefined> => searchOf(context)(name);

const searchOf = memoized((context: Context) => {
  const { workspace } = context;
  const key = workspace.noteContents('code');
  return batched(async (names) => {
    const known = await answerShelf.get(context, key, () => []);
    const answers = new Map(known);
    const unknown = names.filter((name) => !answers.has(name)).sort();
    if (unknown.length === 0) return answers;
    const absent = await absentAmong(workspace.tree, unknown);
    known.push(...unknown.map((name): [string, boolean] => [name, !absent.has(name)]));
    answerShelf.save(context, key, known);
    return new Map(known);
  });
});

const isProse = (path: string): boolean =>
  isDoc(path) || /\.(?:txt|rst|adoc)$/i.test(path) || AGENT_FILES.includes(nameOf(path));

async function absentAmong(tree: Tree, names: readonly string[]): Promise<Set<string>> {
  const absent = new Set(names);
  const wanted = new RegExp(`(?<![\\w$])(?:${names.join('|').replaceAll('$', '\\$')})(?![\\w$])`, 'g');
  const suspects = (await tree.source.narrow?.(names.join('\n'), { slot: 'name-search' })) ?? tree.paths;
  for (const path of new Set(suspects)) {
    const bytes = absent.size > 0 && !isProse(path) && tree.kindOf(path) === 'file' && bytesIn(tree, path);
    const text = bytes && !isBinary(bytes) ? asciiOf(bytes) : '';
    // A baseline or a saved report holds the very names that were found stale.
    if (text.includes('STALE_NAME') && !/\.[cm]?[jt]sx?$/.test(path)) continue;
    for (const name of text.match(wanted) ?? []) absent.delete(name);
  }
  return absent;
}
