import { sortedIndexOf } from '../base/collections.ts';
import { Ancestry } from './ancestry.ts';
import { type CommitLog, marksIn } from './commit-log.ts';
import { type Change, markOf } from './log.ts';

export interface Commit {
  id: string;
  /** The committer's time, in milliseconds. */
  time: number;
  subject: string;
  /** Its position in the commit log. It differs between runs, so it must not reach a result. */
  index: number;
}

export interface Touch {
  commit: Commit;
  change: Change;
}

export const shortId = ({ id }: Commit): string => id.slice(0, 7);

/**
 * What the commits of HEAD did to each path below the root. A rename is a deletion and an addition here: see
 * `renames.ts`. A merge touches only the paths in which it differs from all of its parents.
 */
export class History {
  readonly #log: CommitLog;
  readonly #ancestry: Ancestry;
  readonly #spellings: Map<string, string>;
  readonly #commits = new Map<number, Commit>();
  readonly #touches = new Map<string, Touch[]>();

  constructor(log: CommitLog) {
    this.#log = log;
    this.#ancestry = new Ancestry(log.commits);
    this.#spellings = new Map(log.spellings);
  }

  /** Undefined before the first commit. */
  get head(): Commit | undefined {
    const { length } = this.#log.commits;
    return length > 0 ? this.#commitAt(length - 1) : undefined;
  }

  /** Every path at which a commit ever had a file. */
  get paths(): readonly string[] {
    return this.#log.paths;
  }

  /** Whether a commit ever had a file at this path. */
  knows(path: string): boolean {
    return this.#log.paths[this.#positionOf(path)] === path;
  }

  /** The files that commits ever had below this folder. */
  pathsUnder(dir: string): readonly string[] {
    // `0` is the character after `/`.
    return this.#log.paths.slice(this.#positionOf(`${dir}/`), this.#positionOf(`${dir}0`));
  }

  /** As `pathsUnder`, for a folder that may be the root. */
  pathsIn(dir: string): readonly string[] {
    return dir === '.' ? this.paths : this.pathsUnder(dir);
  }

  /** Newest first. */
  touchesOf(path: string): readonly Touch[] {
    let touches = this.#touches.get(path);
    if (!touches) {
      touches = marksIn(this.knows(path) ? this.#log.touches[this.#positionOf(path)] : undefined)
        .sort((a, b) => this.#ancestry.compare(a.index, b.index))
        .map(({ index, change }) => ({ commit: this.#commitAt(index), change }));
      this.#touches.set(path, touches);
    }
    return touches;
  }

  /** The newest commit that added or changed the file. Undefined when it was never committed. */
  lastCommit(path: string): Commit | undefined {
    return this.touchesOf(path).find(({ change }) => change !== 'deleted')?.commit;
  }

  /** The newest commit that added a file at this path, or moved one there. */
  addedIn(path: string): Commit | undefined {
    return this.touchesOf(path).find(({ change }) => change === 'added')?.commit;
  }

  /** It decodes nothing, so it suits a question about many paths. */
  wasAddedIn({ index }: Commit, path: string): boolean {
    return this.knows(path) && `,${this.#log.touches[this.#positionOf(path)]},`.includes(`,${markOf(index, 'added')},`);
  }

  /** Whether the commit has a file at this path. */
  had(commit: Commit | undefined, path: string): boolean {
    const touch = commit && this.touchesOf(path).find((it) => this.includes(commit, it.commit));
    return touch !== undefined && touch.change !== 'deleted';
  }

  /** The commits that touched the path and that `seen` does not include, newest first. */
  commitsAfter(seen: Commit, path: string): Commit[] {
    return this.touchesOf(path)
      .map(({ commit }) => commit)
      .filter((commit) => !this.includes(seen, commit));
  }

  /** Whether `commit` is `other` or descends from it. */
  includes(commit: Commit, other: Commit): boolean {
    return this.#ancestry.includes(commit.index, other.index);
  }

  /** Sorts newest first. */
  compare(a: Commit, b: Commit): number {
    return this.#ancestry.compare(a.index, b.index);
  }

  parentsOf({ index }: Commit): Commit[] {
    return (this.#log.commits[index]?.[1] ?? []).map((parent) => this.#commitAt(parent));
  }

  /** The path as git spells it. */
  spellingOf(path: string): string {
    return this.#spellings.get(path) ?? path;
  }

  #commitAt(index: number): Commit {
    let commit = this.#commits.get(index);
    if (!commit) {
      const [id = '', , seconds = 0, subject = ''] = this.#log.commits[index] ?? [];
      commit = { id, time: seconds * 1000, subject, index };
      this.#commits.set(index, commit);
    }
    return commit;
  }

  #positionOf(path: string): number {
    return sortedIndexOf(this.#log.paths, path);
  }
}
