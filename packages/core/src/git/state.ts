// What git says of a checkout, from a few commands that run side by side.
import { fieldsOf, git, gitBytes } from './git.ts';
import { renewedIndex, withTrustedIndex } from './index-copy.ts';

/** Installed packages and tools' own state, which are never part of the tree unless git tracks them. */
export const NEVER_LISTED = ['node_modules', '.nx-stale', '.nx/cache', '.nx/workspace-data'] as const;

// Not `--exclude-standard`: a user's own ignore files would make a laptop and CI disagree.
export const LIST_UNTRACKED = [
  ...'ls-files -z --others --exclude-per-directory=.gitignore'.split(' '),
  ...NEVER_LISTED.map((name) => `--exclude=**/${name}`),
];

/** For `diff-files` and `diff-index`, which compare times and ids and so read no file. */
export const DIFF_FLAGS = ['-z', '--no-renames', '--relative', '--ignore-submodules=dirty'];

const DESCRIBE = 'rev-parse --absolute-git-dir --is-shallow-repository --show-prefix -q --verify HEAD'.split(' ');

export interface GitState {
  repository: Repository;
  /** Undefined before the first commit. */
  head: string | undefined;
  /** A record for each tracked file, "H 100644 <id> 0\t<path>", each ended by a NUL. */
  index: Buffer;
  /** The tracked files that may differ from the index, with git's letter for how. */
  changed: Map<string, string>;
  /** A nested repository ends in `/`. */
  untracked: string[];
}

export interface StateOptions {
  cache?: boolean;
  /** Hears where the repository is, long before its files are listed. */
  onFound?: (repository: Repository) => void;
}

/** Throws `GitError`, outside a repository too. Without `cache` it writes nothing, and `changed` may lack an edit. */
export async function gitStateOf(root: string, { cache = true, onFound }: StateOptions = {}): Promise<GitState> {
  const describe = async (): Promise<Repository> => {
    const [gitDir = '', shallow, prefix = '', head] = (await git(root, DESCRIBE, { accept: [0, 1] })).split('\n');
    const found = { gitDir, shallow: shallow === 'true', prefix, head: head || undefined };
    onFound?.(found);
    return found;
  };
  const differences = (indexFile?: string): Promise<string> =>
    git(root, ['diff-files', '--name-status', ...DIFF_FLAGS], { indexFile });
  const compare = async (): Promise<{ renewed?: string; output: string }> => {
    if (!cache) return { output: await withTrustedIndex(root, differences) };
    const renewed = await renewedIndex(root);
    return { renewed, output: await differences(renewed) };
  };
  const [untracked, found, index, { renewed, output }] = await Promise.all([
    git(root, LIST_UNTRACKED),
    describe(),
    gitBytes(root, ['ls-files', '-z', '--stage', '-v']),
    compare(),
  ]);
  const fields = fieldsOf(output);
  const changed = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 2) changed.set(fields[at + 1] ?? '', fields[at] ?? '');
  const repository = { ...found, renewedIndex: renewed };
  return { repository, head: found.head, index, changed, untracked: fieldsOf(untracked) };
}

export interface Repository {
  /** Where the root lies below the repository's top: empty, or a path that ends in `/`. */
  prefix: string;
  gitDir: string;
  shallow: boolean;
  /** A copy of the index with which git compares files faster. */
  renewedIndex?: string;
  /** Undefined before the first commit. */
  head: string | undefined;
}
