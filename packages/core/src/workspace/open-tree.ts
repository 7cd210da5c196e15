// Lists the tracked files and the untracked ones that the repository's own rules allow, less those deleted from disk.
import { join } from 'node:path';
import { messageOf, Unreadable, UsageError } from '../errors.ts';
import { entryKindOf, statOf } from './disk.ts';
import { fieldsOf, git, gitBytesNow, GitError } from './git.ts';
import { grep } from './grep.ts';
import { NEVER_LISTED } from './ignore-rules.ts';
import { composed, Listing } from './listing.ts';
import { type EntryKind, type Repository, Tree } from './tree.ts';
import { walkTree } from './walk.ts';

export const kindOfMode = (mode: string): EntryKind =>
  mode === '120000' ? 'symlink' : mode === '160000' ? 'submodule' : 'file';

// Not `--exclude-standard`: a user's own ignore files would make a laptop and CI disagree.
export const LIST_UNTRACKED = [
  ...'ls-files -z --others --exclude-per-directory=.gitignore'.split(' '),
  ...NEVER_LISTED.map((name) => `--exclude=**/${name}`),
];

export async function openTree(root: string): Promise<Tree> {
  try {
    // An empty answer may mean that the repository around the root ignores all of it.
    const tree = await listWithGit(root);
    return tree.paths.length > 0 ? tree : walkTree(root);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (error.exitCode === undefined || /not a git repository/i.test(error.message)) return walkTree(root);
    throw new UsageError(messageOf(error));
  }
}

async function listWithGit(root: string): Promise<Tree> {
  const answers = await Promise.allSettled([
    git(root, LIST_UNTRACKED),
    git(root, ['diff-files', '-z', '--name-status', '--no-renames', '--relative', '--ignore-submodules=dirty']),
    git(root, ['ls-files', '-z', '--stage', '-v']),
    git(root, ['rev-parse', '--absolute-git-dir', '--is-shallow-repository', '--show-prefix']),
  ]);
  const [untracked = '', changed = '', staged = '', about = ''] = answers.map((answer) => {
    if (answer.status === 'rejected') throw answer.reason;
    return answer.value;
  });

  const listing = new Listing();
  const kindOnDisk = (path: string): EntryKind | undefined => entryKindOf(statOf(join(root, path)));
  /** Files that a sparse checkout leaves out, with their blob ids. */
  const absent = new Map<string, string>();
  /** Files that `git grep` does not read from disk. */
  const unsearched: string[] = [];

  for (const record of fieldsOf(staged)) {
    // "H 100644 <id> 0\t<path>". The tag is `S` outside a sparse checkout, and in lower case for assume-unchanged.
    const path = record.slice(record.indexOf('\t') + 1);
    const kind = kindOfMode(record.slice(2, 8));
    const tag = record[0];
    if (tag === 'H' || tag === 'M' || kind === 'submodule') {
      listing.set(path, kind);
      continue;
    }
    const onDisk = kindOnDisk(path);
    const isSparse = !onDisk && (tag === 'S' || tag === 's');
    if (isSparse) absent.set(composed(path), record.slice(9, record.indexOf(' ', 9)));
    else unsearched.push(path);
    listing.set(path, isSparse ? kind : onDisk);
  }

  const changes = fieldsOf(changed);
  for (let index = 0; index < changes.length; index += 2) {
    const [status, path = ''] = changes.slice(index, index + 2);
    if (status === 'D') listing.set(path, undefined);
    else if (status !== 'M' || !statOf(join(root, path))?.isDirectory()) listing.set(path, kindOnDisk(path));
  }

  for (const path of fieldsOf(untracked)) {
    if (path.endsWith('/')) listing.set(path.slice(0, -1), 'submodule');
    else listing.set(path, kindOnDisk(path));
    unsearched.push(path);
  }

  const source = listing.toSource(root, parseRepository(about));
  return new Tree({
    ...source,
    read(path) {
      const id = absent.get(path);
      return id ? readFromGit(root, id, path) : source.read(path);
    },
    untracked: new Set(fieldsOf(untracked).map(composed)),
    async narrow(text, options) {
      const places = absent.size > 0 ? (['disk', 'index'] as const) : (['disk'] as const);
      const found = await Promise.all(places.map((place) => grep(root, place, text, options)));
      return [...found.flat(), ...unsearched].map(composed);
    },
  });
}

function parseRepository(output: string): Repository {
  const [gitDir = '', shallow, prefix = ''] = output.split('\n');
  return { gitDir, shallow: shallow === 'true', prefix };
}

function readFromGit(root: string, id: string, path: string): Buffer {
  const bytes = gitBytesNow(root, ['cat-file', 'blob', id]);
  if (!bytes) throw new Unreadable(path, 'malformed', 'it is outside the sparse checkout, and not in this clone');
  return bytes;
}
