import { counted } from '../../collections.ts';
import { Unreadable } from '../../errors.ts';
import type { Problem } from '../../findings/finding.ts';
import { type Check, unreadableProblem } from '../check.ts';
import { hasNoteExtension } from './eligible.ts';
import { type Grading, gradeNotes } from './grade.ts';

export const check: Check = async (context, scope) => {
  if (!scope.files.some(hasNoteExtension)) return { problems: [], references: [], hints: [] };
  try {
    const docsAreParsed = scope.isWorkspace && (context.settings.only?.includes('links') ?? true);
    const grading = await gradeNotes(context, { oldOnly: true, docsAreParsed });
    const files = new Set(grading.notes.length > 0 ? scope.files : []);
    const problems = problemsOf(grading).filter(({ file }) => files.has(file));
    return { problems, references: [], hints: grading.hints };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { problems: [unreadableProblem(error)], references: [], hints: [] };
  }
};

/** The evidence gives a date and not an age, so that a report stays the same from day to day. */
export function problemsOf({ notes, islands }: Grading): Problem[] {
  const sizes = new Map(islands.map((paths) => [paths[0], paths.length]));
  return notes.flatMap(({ path: file, grade, lastTouched, signals, refs, citedBy, island }): Problem[] => {
    const about = `a note (${signals.join(', ')}) last changed on ${lastTouched?.slice(0, 10)}`;
    const code = 'ORPHAN_NOTE';
    if (grade === 'orphan') return [{ code, reason: grade, file, evidence: `${about}; no file refers to it` }];
    if (grade !== 'island') return [];
    const citers = `${citedBy[0]?.file}${refs > 1 ? ` and ${refs - 1} more` : ''}`;
    const evidence = `${about}, in an island of ${counted(sizes.get(island) ?? 1, 'note')}; only dead notes refer to it: ${citers}`;
    return [{ code, reason: grade, file, subject: island, evidence }];
  });
}
