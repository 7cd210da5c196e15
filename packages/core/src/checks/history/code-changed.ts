import { counted } from '../../collections.ts';
import type { Context } from '../../context.ts';
import type { Problem } from '../../findings/finding.ts';
import type { Archive } from '../../history/archive.ts';
import type { Commit } from '../../history/history.ts';
import { isCommitted, substanceAt, substanceNow } from '../../history/substance.ts';
import { sha256 } from '../../workspace/hashes.ts';
import type { CodeMention } from './mentions.ts';
import { commitsThatAltered, lastReview, nameCommits } from './review.ts';

/** Up to this many commits are each read, so that one that only changed whitespace is not named. */
const FEW_COMMITS = 4;

interface Changed {
  path: string;
  commits: Commit[];
}

export async function codeChanged(
  context: Context,
  archive: Archive,
  mention: CodeMention,
): Promise<Problem | undefined> {
  const { files, ...place } = mention;
  const review = await lastReview(context, archive, mention.file);
  if (!review) return undefined;
  const isOneFile = files[0] === mention.target;
  const results = await Promise.all(files.map((path) => changeAfter(context, archive, review, path, isOneFile)));
  const changed = results.filter((result) => result !== undefined);
  const [first] = changed;
  if (!first || !(await isCommitted(context, archive, mention.file))) return undefined;

  const commits = [...new Set(changed.flatMap((it) => it.commits))].sort((a, b) => archive.history.compare(a, b));
  const what = changed.length > 1 ? `${first.path} and ${counted(changed.length - 1, 'other file')}` : first.path;
  return {
    code: 'STALE_VS_CODE',
    reason: 'code-changed',
    ...place,
    evidence: `${what} changed after the doc, in ${nameCommits(commits)}`,
    state: sha256(changed.map(({ path }) => substanceNow(context, path)).join()).slice(0, 16),
  };
}

async function changeAfter(
  context: Context,
  archive: Archive,
  review: Commit,
  path: string,
  isNamed: boolean,
): Promise<Changed | undefined> {
  const { history } = archive;
  const commits = history.commitsAfter(review, path);
  // A doc may land just ahead of the file that it names. A new file in a folder, though, is a change to the folder.
  const base = isNamed && !history.had(review, path) ? commits.pop() : review;
  if (!base || commits.length === 0) return undefined;
  const measure = (commit: Commit): Promise<string | undefined> => substanceAt(archive, { commit, path });
  const [before, isClean] = await Promise.all([measure(base), isCommitted(context, archive, path)]);
  if (!isClean || before === undefined || before === substanceNow(context, path)) return undefined;
  const isWorthReading = commits.length > 1 && commits.length <= FEW_COMMITS;
  const altering = isWorthReading ? await commitsThatAltered(archive, commits, measure) : [];
  return { path, commits: altering.length > 0 ? altering : commits };
}
