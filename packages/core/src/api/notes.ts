import type { NotesOptions, NotesReport } from '../checks/notes/listing.ts';

export type { Citation } from '../checks/notes/citations.ts';
export type { Grade, Note } from '../checks/notes/grade.ts';
export type { NotesOptions, NotesReport, NotesSummary } from '../checks/notes/listing.ts';

/** Grades the workspace's notes, as `nx-stale notes --json` does. */
export async function scanNotes(options: NotesOptions = {}): Promise<NotesReport> {
  const { openNotes, reportNotes } = await import('../checks/notes/listing.ts');
  return reportNotes(await openNotes(options));
}
