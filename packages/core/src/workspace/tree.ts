import { groupBy, sortedIndexOf } from '../base/collections.ts';
import { unlessUnreadable } from '../base/errors.ts';
import { blobId, sha256 } from '../base/hashes.ts';
import { isDoc, nameOf } from '../base/paths.ts';
import type { SearchOptions } from '../git/grep.ts';
import type { Repository } from '../git/state.ts';
import { globMatcher, isGlob, plainPieceOf } from './globs.ts';

/** A submodule, or another repository that lies in the tree, is one entry: its files are not ours to judge. */
export type EntryKind = 'file' | 'symlink' | 'submodule';

/** `code` is every file that is not a doc. */
export type FileGroup = 'all' | 'code';

/** Where a tree's files come from: the disk, a commit, or pending edits over either. */
export interface TreeSource {
  /** Absolute. */
  root: string;
  /** Undefined outside git. */
  repository: Repository | undefined;
  /** By path, in Unicode's composed form whatever the disk has. */
  entries: ReadonlyMap<string, EntryKind>;
  /** A file's content, or the target of a symlink. Throws `Unreadable`. */
  read(path: string): Buffer;
  /** The path as the disk spells it. */
  diskPath(path: string): string;
  /** Paths among which are all the files that hold this text. A source without it has every file read. */
  narrow?(text: string, options?: SearchOptions): Promise<string[]>;
  /** The files that git does not track. Only the disk's own listing knows them. */
  untracked?: ReadonlySet<string>;
  /** What the index has for each file that may differ from it. Undefined where git must look at the disk again. */
  unstaged?: ReadonlyMap<string, { kind: EntryKind; id: string }>;
  /** The paths whose content `git diff` does not look at: untracked, marked assume-unchanged, or edited in memory. */
  unseen?: ReadonlySet<string>;
  /** For a past tree: whether the package or submodule around a path on disk has been upgraded since. */
  wasUpgraded?(path: string): boolean;
  /** Equal stamps mean equal content. Undefined when only reading the file can tell. */
  stampOf?(path: string): string | undefined;
  /** Changes with the content of any file of the group. */
  contentsId?(files: FileGroup): string | undefined;
}

/** Most runs ask for a few names, and a few searches are cheaper than an index of all. */
const MOST_SEARCHES = 40;

const PLAIN_TEXT = /^[^\0]+$/;

/** Built as they are needed, from the entries alone. */
interface Indexes {
  /** All paths in one text, each ended by a NUL. It is searched many times faster than a list. */
  joined?: string;
  searches: number;
  byName?: Map<string, string[]>;
  /** For each folder, its children by their names in lower case. */
  children: Map<string, Map<string, string[]>>;
  globs: Map<string, string[]>;
  listing?: { id: string; symlinks: string[] };
}

/** An index of the files at one moment. Checks reach it only through `Workspace`, which records what they ask. */
export class Tree {
  readonly source: TreeSource;
  /** Sorted. */
  readonly paths: readonly string[];
  readonly #indexes: Indexes;

  /** `twin` is a tree with the same entries, whose indexes this one shares. */
  constructor(source: TreeSource, twin?: Tree) {
    this.source = source;
    this.paths = twin?.paths ?? [...source.entries.keys()].sort();
    this.#indexes = twin ? twin.#indexes : { searches: 0, children: new Map(), globs: new Map() };
  }

  /** Changes when a path comes, goes or changes its kind, and when a symlink is pointed elsewhere. */
  listingId(): string {
    const { source, paths } = this;
    if (!this.#indexes.listing) {
      const special = paths.filter((path) => source.entries.get(path) !== 'file');
      const symlinks = special.filter((path) => source.entries.get(path) === 'symlink');
      this.#indexes.listing = {
        id: sha256(JSON.stringify([sha256(this.#joined()), special, symlinks])),
        symlinks,
      };
    }
    const { id, symlinks } = this.#indexes.listing;
    return sha256([id, ...symlinks.map((path) => unlessUnreadable(() => source.read(path)))].join('\0'));
  }

  kindOf(path: string): EntryKind | 'directory' | undefined {
    return this.source.entries.get(path) ?? (path === '.' || this.firstUnder(path) ? 'directory' : undefined);
  }

  firstUnder(dir: string): string | undefined {
    if (dir === '.') return this.paths[0];
    const start = `${dir}/`;
    const first = this.paths[sortedIndexOf(this.paths, start)];
    return first?.startsWith(start) ? first : undefined;
  }

  under(dir: string): readonly string[] {
    // `0` is the character after `/`.
    return dir === '.'
      ? this.paths
      : this.paths.slice(sortedIndexOf(this.paths, `${dir}/`), sortedIndexOf(this.paths, `${dir}0`));
  }

  #startingWith(prefix: string): readonly string[] {
    const first = sortedIndexOf(this.paths, prefix);
    return this.paths[first]?.startsWith(prefix)
      ? this.paths.slice(first, sortedIndexOf(this.paths, `${prefix}\uffff`))
      : [];
  }

  /** What follows the stem in the names of files and symlinks that go on with a dot: `.ts` and `.test.ts`. */
  endingsOf(stem: string): string[] {
    return this.#startingWith(`${stem}.`)
      .filter((path) => !path.includes('/', stem.length) && this.kindOf(path) !== 'submodule')
      .map((path) => path.slice(stem.length));
  }

  #joined(): string {
    return (this.#indexes.joined ??= [...this.paths, ''].join('\0'));
  }

  #containing(piece: string): string[] {
    const joined = this.#joined();
    const found: string[] = [];
    for (let at = joined.indexOf(piece); at >= 0;) {
      const end = joined.indexOf('\0', at);
      found.push(joined.slice(joined.lastIndexOf('\0', at) + 1, end));
      at = joined.indexOf(piece, end);
    }
    return found;
  }

  named(name: string): readonly string[] {
    const indexes = this.#indexes;
    if ((indexes.searches += 1) > MOST_SEARCHES || !PLAIN_TEXT.test(name))
      return (indexes.byName ??= groupBy(this.paths, nameOf)).get(name) ?? [];
    return this.#containing(name).filter((path) => nameOf(path) === name);
  }

  #candidatesFor(glob: string, dir: string): readonly string[] {
    const prefix = (dir === '.' ? '' : `${dir}/`) + (/^[^*?[\\]*/.exec(glob.replace(/^\.\//, ''))?.[0] ?? '');
    if (prefix !== '') return this.#startingWith(prefix);
    if (!isGlob(nameOf(glob))) return this.named(nameOf(glob));
    const piece = plainPieceOf(glob);
    return PLAIN_TEXT.test(piece) ? this.#containing(piece) : this.paths;
  }

  /** The files and symlinks below `dir` that match a glob in git's syntax. */
  matching(glob: string, dir: string): readonly string[] {
    const key = `${dir}\0${glob}`;
    let found = this.#indexes.globs.get(key);
    if (!found) {
      const candidates = this.#candidatesFor(glob, dir);
      const matches = globMatcher(glob);
      const start = dir === '.' ? 0 : dir.length + 1;
      found = candidates.filter((path) => matches(path.slice(start)) && this.kindOf(path) !== 'submodule');
      this.#indexes.globs.set(key, found);
    }
    return found;
  }

  /**
   * The files and folders whose path is this one, letter case aside. `decidedBy` is the start of the path that settles
   * the answer: all of it, or up to a folder that is absent in every case.
   */
  ignoringCase(path: string): { found: readonly string[]; decidedBy: string } {
    const segments = path.split('/');
    let found = ['.'];
    for (const [at, segment] of segments.entries()) {
      const name = segment.toLowerCase();
      found = found.flatMap((dir) => this.#childrenByLowerCase(dir).get(name) ?? []);
      if (found.length === 0) return { found, decidedBy: segments.slice(0, at + 1).join('/') };
    }
    return { found, decidedBy: path };
  }

  #childrenByLowerCase(dir: string): Map<string, string[]> {
    let byName = this.#indexes.children.get(dir);
    if (!byName) {
      const start = dir === '.' ? 0 : dir.length + 1;
      const children: string[] = [];
      const { paths } = this;
      const end = dir === '.' ? paths.length : sortedIndexOf(paths, `${dir}0`);
      for (let at = dir === '.' ? 0 : sortedIndexOf(paths, `${dir}/`); at < end;) {
        const path = paths[at] as string;
        const slash = path.indexOf('/', start);
        children.push(slash < 0 ? path : path.slice(0, slash));
        at = slash < 0 ? at + 1 : sortedIndexOf(paths, `${path.slice(0, slash)}0`);
      }
      this.#indexes.children.set(dir, (byName = groupBy(children, (child) => nameOf(child).toLowerCase())));
    }
    return byName;
  }
}

/** The tree with edits that are not on disk, such as an editor's buffer or an Nx `Tree`'s changes. Null deletes. */
export function withEdits(tree: Tree, edits: ReadonlyMap<string, Buffer | null>): Tree {
  const { source } = tree;
  const { narrow } = source;
  const edited: TreeSource = {
    ...source,
    read: (path) => edits.get(path) ?? source.read(path),
    unseen: new Set([...(source.unseen ?? []), ...edits.keys()]),
    stampOf: (path) => (edits.has(path) ? undefined : source.stampOf?.(path)),
    contentsId(files) {
      const id = source.contentsId?.(files);
      const changed = [...edits].filter(([path]) => files === 'all' || !isDoc(path));
      if (id === undefined || changed.length === 0) return id;
      return sha256(JSON.stringify([id, changed.map(([path, content]) => [path, content && blobId(content)])]));
    },
    narrow: narrow && (async (...search) => [...(await narrow(...search)), ...edits.keys()]),
  };
  if ([...edits].every(([path, content]) => content && tree.kindOf(path) === 'file')) return new Tree(edited, tree);
  const entries = new Map(source.entries);
  for (const [path, content] of edits) {
    if (content) entries.set(path, 'file');
    else entries.delete(path);
  }
  return new Tree({ ...edited, entries });
}
