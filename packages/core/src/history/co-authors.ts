// Asks git for the co-authors of single commits. In the log, finding every commit's trailers takes a tenth of its time.
import type { Context } from '../context/context.ts';
import { git } from '../git/git.ts';
import { memoized } from '../workspace/memoized.ts';
import { batched } from './batch.ts';
import type { Commit } from './history.ts';
import { PLAIN_GIT } from './log.ts';
import type { PastFiles } from './past-files.ts';

const LIST = 'log -z --stdin --no-walk --no-notes --encoding=UTF-8'.split(' ');
const FORMAT = '--format=%H%n%(trailers:key=Co-authored-by,valueonly,unfold)';

const readerOf = memoized(({ workspace }: Context) =>
  batched(async (ids) => {
    const output = await git(workspace.root, [...PLAIN_GIT, ...LIST, FORMAT], { input: `${ids.join('\n')}\n` });
    const commits = output.split('\0').map((lines) => lines.trim().split('\n'));
    return new Map(commits.map(([id = '', ...names]) => [id, names]));
  }),
);

/** The values of its `Co-authored-by` trailers. */
export const coAuthorsOf = async (context: Context, past: PastFiles, { id }: Commit): Promise<string[]> =>
  (await past.answers.recall(`co-authors ${id}`, () => readerOf(context)(id))) ?? [];
