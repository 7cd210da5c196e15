import type { Context } from '../../context.ts';
import { unlessUnreadable } from '../../errors.ts';
import { isDoc } from '../../workspace/paths.ts';
import { decode, isBinary, splitLines } from '../../workspace/text.ts';
import { type Check, examineEach } from '../check.ts';
import { readDoc } from '../docs.ts';
import { conflictLines, OPENER } from './markers.ts';

export function start({ workspace }: Context): void {
  // The check meets a failure again, and reports it.
  workspace.filesWith(OPENER).catch(() => {});
}

export const check: Check = async (context, { files }) => {
  const { workspace } = context;
  const suspects = new Set(await workspace.filesWith(OPENER));
  return examineEach(
    files.filter((file) => suspects.has(file)),
    (file, { problems }) => {
      const bytes = workspace.read(file);
      if (!bytes || isBinary(bytes)) return;
      for (const line of conflictLines(splitLines(decode(bytes)), exampleTest(context, file))) {
        const evidence = 'an unresolved merge conflict starts here';
        problems.push({ code: 'VCS_CONFLICT_MARKER', reason: 'conflict', file, line, column: 1, evidence });
      }
    },
  );
};

function exampleTest(context: Context, file: string): (line: number) => boolean {
  const blocks = isDoc(file) ? (unlessUnreadable(() => readDoc(context, file))?.codeBlocks ?? []) : [];
  return (line) => blocks.some(([first, last]) => first <= line && line <= last);
}
