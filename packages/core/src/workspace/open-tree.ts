// Lists the tracked files and the untracked ones that the repository's own rules allow, less those deleted from disk.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { messageOf, Unreadable, UsageError } from '../base/errors.ts';
import { sha256 } from '../base/hashes.ts';
import { isDoc } from '../base/paths.ts';
import { fieldsOf, GitError } from '../git/git.ts';
import { grep } from '../git/grep.ts';
import { type GitState, gitStateOf, type StateOptions } from '../git/state.ts';
import { entryKindOf, standsForSymlink, statOf } from './disk.ts';
import { gitFileReader } from './git-files.ts';
import { keptSearch } from './kept-search.ts';
import { composed, Listing } from './listing.ts';
import { contentAnswer } from './questions.ts';
import { type EntryKind, type FileGroup, Tree } from './tree.ts';
import { walkTree } from './walk.ts';

export const kindOfMode = (mode: string): EntryKind =>
  mode === '120000' ? 'symlink' : mode === '160000' ? 'submodule' : 'file';

export interface TreeOptions extends Pick<StateOptions, 'onFound'> {
  /** Keeps the results of searches between runs. It needs a tree whose files do not change while it is in use. */
  cache?: boolean;
  /** From a caller who has just asked git. */
  state?: GitState;
}

export async function openTree(root: string, options: TreeOptions = {}): Promise<Tree> {
  try {
    // An empty answer may mean that the repository around the root ignores all of it.
    const tree = treeOf(
      root,
      options.state ?? (await gitStateOf(root, { ...options, cache: options.cache === true })),
      options,
    );
    return tree.paths.length > 0 ? tree : walkTree(root);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (error.exitCode === undefined || /not a git repository/i.test(error.message)) return walkTree(root);
    throw new UsageError(messageOf(error));
  }
}

const idIn = (record: string): string => record.slice(9, record.indexOf(' ', 9));

function treeOf(root: string, state: GitState, { cache }: TreeOptions): Tree {
  const listing = new Listing();
  const kindOnDisk = (path: string): EntryKind | undefined => entryKindOf(statOf(join(root, path)));
  const symlinks = new Set<string>();
  const trackedKind = (path: string): EntryKind | undefined =>
    symlinks.has(path) && standsForSymlink(join(root, path)) ? 'symlink' : kindOnDisk(path);
  /** Files that a sparse checkout leaves out, with their blob ids. */
  const absent = new Map<string, string>();
  /** Files that `git grep` does not read from disk. */
  const unsearched: string[] = [];
  const unstaged = new Map<string, { kind: EntryKind; id: string }>();

  // One character for each byte. Each path is decoded by itself, since one name beyond ASCII would make every slice of
  // a common text twice as large, and slower to compare.
  let end = -1;
  for (const record of fieldsOf(state.index.toString('latin1'))) {
    const start = end + 1 + record.indexOf('\t') + 1;
    end += record.length + 1;
    const path = state.index.toString('utf8', start, end);
    // The tag is `S` outside a sparse checkout, and in lower case for assume-unchanged.
    const kind = kindOfMode(record.slice(2, 8));
    const tag = record[0];
    if (kind === 'symlink') symlinks.add(path);
    if (state.changed.has(path)) unstaged.set(composed(path), { kind, id: idIn(record) });
    if (tag === 'H' || tag === 'M' || kind === 'submodule') {
      listing.set(path, kind);
      continue;
    }
    const onDisk = kindOnDisk(path);
    const isSparse = !onDisk && (tag === 'S' || tag === 's');
    if (isSparse) absent.set(composed(path), idIn(record));
    else unsearched.push(path);
    listing.set(path, isSparse ? kind : trackedKind(path));
  }

  for (const [path, status] of state.changed) {
    if (status === 'D') listing.set(path, undefined);
    else if (status !== 'M') listing.set(path, kindOnDisk(path));
    else if (!statOf(join(root, path))?.isDirectory()) listing.set(path, trackedKind(path));
  }

  for (const path of state.untracked) {
    if (path.endsWith('/')) listing.set(path.slice(0, -1), 'submodule');
    else listing.set(path, kindOnDisk(path));
    unsearched.push(path);
  }

  const source = listing.toSource(root, state.repository);
  const readFromGit = gitFileReader(root, absent);
  const ids = new Map<FileGroup, string>();
  return new Tree({
    ...source,
    read(path) {
      if (!absent.has(path)) return source.read(path);
      const bytes = readFromGit(path);
      if (!bytes) throw new Unreadable(path, 'malformed', 'it is outside the sparse checkout, and not in this clone');
      return bytes;
    },
    stampOf: (path) => absent.get(path) ?? source.stampOf?.(path),
    contentsId(files) {
      // Without the cache, git may have missed an edit, so the id holds for this listing alone.
      if (!cache && !ids.has(files)) ids.set(files, randomUUID());
      if (!ids.has(files)) {
        const loose = [...state.changed.keys(), ...unsearched]
          .map(composed)
          .filter((path) => files === 'all' || !isDoc(path));
        const stateOf = (path: string): string => source.stampOf?.(path) ?? contentAnswer(() => source.read(path));
        ids.set(files, sha256(sha256(state.index) + JSON.stringify(loose.map((path) => [path, stateOf(path)]))));
      }
      return ids.get(files);
    },
    unstaged: cache ? unstaged : undefined,
    unseen: new Set(unsearched.map(composed)),
    untracked: new Set(state.untracked.map(composed)),
    async narrow(text, options) {
      // A partial clone would have to fetch every file to search it, so there only the docs are read.
      const searchAbsent = (): Promise<string[]> =>
        grep(root, 'index', text, options).catch((error: unknown) => {
          if (options?.pattern || !(error instanceof GitError)) throw error;
          return [...absent.keys()].filter(isDoc);
        });
      const search = async (): Promise<string[]> =>
        (await Promise.all([grep(root, 'disk', text, options), absent.size > 0 ? searchAbsent() : []])).flat();
      const slot = options?.slot ?? (options?.pattern ? 'pattern-search' : 'text-search');
      const found = await (cache ? keptSearch(source, state, { slot, query: text }, search) : search());
      return [...found, ...unsearched].map(composed);
    },
  });
}
