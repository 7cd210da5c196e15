// The grade of one changed file, for a given skill. `skills update` and `code-changed` share it.
import { unlessUnreadable } from '../../../../base/errors.ts';
import { canonical } from '../../../../base/hashes.ts';
import { isDoc } from '../../../../base/paths.ts';
import { isBinary } from '../../../../base/text.ts';
import { readDoc } from '../../../../checks/docs.ts';
import type { Context } from '../../../../context/context.ts';
import { loadParser } from '../../../../markdown/parser.ts';
import { libraryOf } from '../../library.ts';
import type { Skill } from '../../skill.ts';
import type { Content } from '../changes/change.ts';
import { gradeByContent, type Reading } from './by-content.ts';
import { gradeByPath, type SourceFile } from './by-path.ts';
import { needsProse, type Verdict } from './grade.ts';

export interface Comparison extends Verdict {
  /** The texts that were compared. Null is absent; undefined was not read, or is not text. */
  before?: string | null;
  after?: string | null;
}

export async function readingFor(context: Context, skill: Skill): Promise<Reading> {
  return {
    parser: await loadParser(context.workspace.root, { parser: context.settings.parser, remarkPlugins: [] }),
    body: skill.body,
    version: libraryOf(context, skill).version,
  };
}

const textOf = (content: Content): string | null | undefined =>
  content && (isBinary(content) ? undefined : canonical(content).toString());

export function compare(path: string, old: Content, now: Content, reading: Reading): Comparison {
  const [before, after] = [textOf(old), textOf(now)];
  if (before !== undefined && after !== undefined)
    return { before, after, ...gradeByContent(path, before, after, reading) };
  const why =
    old === undefined || now === undefined ? 'what changed in it cannot be read' : 'it is binary, and changed';
  return { grade: 'content-update', why, before, after };
}

/** `after` is the file as it is now. */
export async function asksForEdit(
  context: Context,
  skill: Skill,
  file: SourceFile,
  before: Content,
  after: Content,
): Promise<boolean> {
  const byPath = gradeByPath(file);
  if (!byPath && showsNewCode(context, file.path, before)) return true;
  return needsProse((byPath ?? compare(file.path, before, after, await readingFor(context, skill))).grade);
}

/** Most edits of a doc bring a new word of code, which settles the grade without a comparison of two pages. */
function showsNewCode(context: Context, path: string, before: Content): boolean {
  const old = isDoc(path) ? textOf(before) : undefined;
  const doc = old ? unlessUnreadable(() => readDoc(context, path)) : undefined;
  if (!old || !doc) return false;
  const examples = doc.fences.filter(({ text }) => !text.includes('/*')).flatMap(({ text }) => text.split('\n'));
  // A comment may only have been spelled anew, and a digit may be of a version.
  const code = [...doc.inlineCode.map(({ value }) => value), ...examples].filter((line) => !/\d|\/\//.test(line));
  return [...new Set(code.join(' ').match(/[a-z]{4,}/gi))].some((word) => !old.includes(word));
}
