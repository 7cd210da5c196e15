import type { NotesOptions, NotesReport } from '../checks/notes/listing.ts';
import type { Options } from '../config/settings.ts';
import type { BackupInfo } from '../transaction/list.ts';
import type { Restored } from '../transaction/restore.ts';
import { findRoot } from '../workspace/root.ts';

export type { Citation, Grade, Note } from '../checks/notes/grade.ts';
export type { NotesOptions, NotesReport, NotesSummary } from '../checks/notes/listing.ts';
export type { BackupInfo, Restored };

type Where = Pick<Options, 'cwd' | 'root'>;

const rootOf = ({ cwd = process.cwd(), root }: Where): string => findRoot(cwd, root);

/** Grades the workspace's notes, as `nx-stale notes --json` does. */
export async function scanNotes(options: NotesOptions = {}): Promise<NotesReport> {
  const { openNotes, reportNotes } = await import('../checks/notes/listing.ts');
  return reportNotes(await openNotes(options));
}

/** The backups that `restore` can take, newest first. */
export async function listBackups(options: Where = {}): Promise<BackupInfo[]> {
  return (await import('../transaction/list.ts')).listBackups(rootOf(options));
}

/** Undoes the last writing command, or the one with this backup. Throws `UsageError` when it refuses. */
export async function restore(options: Where & { id?: string } = {}): Promise<Restored> {
  return (await import('../transaction/restore.ts')).restoreBackup(rootOf(options), options.id);
}
