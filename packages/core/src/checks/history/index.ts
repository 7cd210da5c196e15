import type { Context } from '../../context.ts';
import { unlessUnreadable } from '../../errors.ts';
import type { Problem } from '../../findings/finding.ts';
import { type Archive, archiveOf } from '../../history/archive.ts';
import { historyFault, startHistory } from '../../history/index.ts';
import { historyStatus } from '../../history/status.ts';
import type { Check } from '../check.ts';
import { docsAmong } from '../docs.ts';
import { codeChanged } from './code-changed.ts';
import { inlinePathMissing } from './inline-paths.ts';
import { lineLinkProblem } from './line-links.ts';
import { type Mentions, mentionsIn } from './mentions.ts';

export const start = startHistory;

export const check: Check = async (context, { files }) => {
  if (historyStatus(context) !== 'ok') return { problems: [], references: [], hints: [] };
  // This needs no history, so it is done while git is still at work. The links check reports an unreadable doc.
  const docs = docsAmong(context, files).flatMap((doc) => unlessUnreadable(() => mentionsIn(context, doc)) ?? []);
  const archive = await archiveOf(context);
  if (!archive) {
    return { problems: [], references: [], hints: [`history was not checked: ${await historyFault(context)}`] };
  }
  const problems = await Promise.all(docs.flatMap((mentions) => examine(context, archive, mentions)));
  archive.memory.save();
  return {
    problems: problems.filter((problem) => problem !== undefined),
    references: [],
    hints: archive.isIncomplete ? ['history was checked only in part: this clone lacks the old content of files'] : [],
  };
};

function examine(
  context: Context,
  archive: Archive,
  { code, lines, absent }: Mentions,
): Promise<Problem | undefined>[] {
  return [
    ...code.map((mention) => codeChanged(context, archive, mention)),
    ...lines.map((mention) => lineLinkProblem(context, archive, mention)),
    ...absent.map(async (mention) => inlinePathMissing(context, archive.history, mention)),
  ];
}
