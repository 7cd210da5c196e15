import type { VFile } from 'vfile';
import type { Finding, TextEdit } from '../findings/finding.ts';
import { markedRange, shortened } from '../report/excerpt.ts';
import { printable } from '../report/printable.ts';
import { MESSAGE_LENGTH, messageFor, ruleOf } from '../report/wording.ts';
import { splitLines } from '../workspace/text.ts';

export const SOURCE = 'nx-stale';

// For remark an error is fatal, a warning is not, and information is neither.
const FATAL = { 1: true, 2: false, 0: undefined };

export function addMessages(file: VFile, doc: { path: string; text: string }, findings: readonly Finding[]): void {
  const lines = splitLines(doc.text);
  for (const finding of findings) {
    const edit = quickFixOf(finding, doc.path);
    const message = file.message(shortened(printable(messageFor(finding)), MESSAGE_LENGTH), {
      source: SOURCE,
      ruleId: ruleOf(finding),
      place: edit ? { start: edit.start, end: edit.end } : placeIn(lines, finding),
    });
    message.fatal = FATAL[finding.tier];
    message.note = finding.diff?.split('\n').map(printable).join('\n');
    if (!edit) continue;
    // An editor offers to put what is expected in the message's place.
    message.actual = doc.text.slice(edit.start.offset, edit.end.offset);
    message.expected = [edit.text];
  }
}

/** A repair that is one edit, on the finding's own line. */
function quickFixOf({ repair, line }: Finding, path: string): TextEdit | undefined {
  const [edit, ...others] = repair?.edits ?? [];
  return edit?.file === path && edit.start.line === line && others.length === 0 ? edit : undefined;
}

type Point = { line: number; column: number };

function placeIn(lines: readonly string[], { line, column, ref }: Finding): { start: Point; end: Point } | undefined {
  if (line === undefined) return undefined;
  const [start, end] = markedRange(lines[line - 1] ?? '', column, ref);
  return { start: { line, column: start + 1 }, end: { line, column: end + 1 } };
}
