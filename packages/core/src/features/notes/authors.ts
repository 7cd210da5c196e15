// The signals that come from who wrote a file: its front matter, and the commit that added it.
import { unlessUnreadable } from '../../base/errors.ts';
import { decode, formatOf } from '../../base/text.ts';
import type { Context } from '../../context/context.ts';
import { coAuthorsOf } from '../../history/co-authors.ts';
import type { Commit, History } from '../../history/index.ts';
import { staysOf } from '../../history/lineage.ts';
import { pastFilesOf } from '../../history/past-files.ts';
import { narrowQuestion } from '../../workspace/memoized.ts';

const FRONT_MATTER = /^---[ \t]*[\r\n]([^]*?)[\r\n]---[ \t]*(?:[\r\n]|$)/;
const AUTHOR_LINE =
  /^[ \t]*(?:generated|generator|(?:generated|created)[-_]?by|author|tool|source|producer)[ \t]*:.+/gim;
const MACHINE = /claude|agent|assistant|copilot|gpt|llm|\bai\b|generated|true/i;

const namesMachine = (frontMatter = ''): boolean =>
  frontMatter.match(AUTHOR_LINE)?.some((line) => MACHINE.test(line.slice(line.indexOf(':')))) ?? false;

/** Whether the front matter, within the first 4 KiB, names a machine as the author. */
export const saysGenerated = narrowQuestion('names a machine', ({ workspace }: Context, path: string): boolean => {
  const bytes = unlessUnreadable(() => workspace.read(path));
  if (!bytes?.subarray(0, 4).includes('-')) return false;
  return namesMachine(FRONT_MATTER.exec(decode(bytes.subarray(0, 4096), formatOf(bytes)))?.[1]);
});

/** To move a file is not to add it, so renames are followed back to its first commit. */
export async function addedWithClaude(
  context: Context,
  history: History | undefined,
  paths: string[],
): Promise<Set<string>> {
  const past = history && paths.length > 0 ? await pastFilesOf(context) : undefined;
  if (!past) return new Set();
  const isWithClaude = async (commit: Commit | undefined): Promise<boolean> =>
    commit !== undefined && (await coAuthorsOf(context, past, commit)).some((name) => /claude/i.test(name));
  const added = await Promise.all(
    paths.map(async (path) => {
      if (!(await isWithClaude(past.history.addedIn(path)))) return [];
      let first: Commit | undefined;
      for await (const { arrived } of staysOf(context, past, path)) first = arrived;
      return (await isWithClaude(first)) ? [path] : [];
    }),
  );
  past.answers.save();
  return new Set(added.flat());
}
