// The answer of `nx-stale notes`, whose JSON has every field of mdsweep's.
import { groupBy } from '../../collections.ts';
import { type Context, openContext, type OpenOptions, saveCaches } from '../../context.ts';
import { historyStatus } from '../../history/status.ts';
import type { HistoryStatus } from '../../report/report.ts';
import { version } from '../../version.ts';
import { isWithin } from '../../workspace/paths.ts';
import { type Grade, GRADES, gradeNotes, type Note } from './grade.ts';
import { withIgnoredNotes } from './ignored.ts';

export interface NotesOptions extends Pick<OpenOptions, 'cwd' | 'root' | 'days' | 'git' | 'cache'> {
  /** Also grades the notes that git ignores. */
  ignored?: boolean;
}

export type NotesSummary = Record<Grade | 'orphanBytes' | 'islandBytes', number>;

export interface NotesReport {
  schemaVersion: 1;
  version: string;
  /** Absolute, as mdsweep has it. */
  root: string;
  git: boolean;
  history: HistoryStatus;
  days: number;
  scanned: number;
  flagged: number;
  summary: NotesSummary;
  files: Note[];
  islands: string[][];
  hints: string[];
}

export async function openNotes(options: NotesOptions): Promise<Context> {
  const context = await openContext(options);
  return options.ignored ? withIgnoredNotes(context) : context;
}

export const isInFolders = (path: string, folders: readonly string[]): boolean =>
  folders.some((folder) => isWithin(path, folder));

/** The whole workspace is searched for citations, whichever folders are listed. */
export async function reportNotes(context: Context, folders: readonly string[] = ['.']): Promise<NotesReport> {
  const { days, scanned, notes, islands, hints } = await gradeNotes(context);
  saveCaches(context);
  const files = notes.filter(({ path }) => isInFolders(path, folders));
  return {
    schemaVersion: 1,
    version,
    root: context.workspace.root,
    git: context.workspace.tree.source.repository !== undefined,
    history: historyStatus(context),
    days,
    scanned: scanned.filter((path) => isInFolders(path, folders)).length,
    flagged: files.length,
    summary: summarize(files),
    files,
    islands: islands.filter((paths) => paths.some((path) => isInFolders(path, folders))),
    hints,
  };
}

export function summarize(notes: readonly Note[]): NotesSummary {
  const byGrade = groupBy(notes, ({ grade }) => grade);
  const bytesOf = (grade: Grade): number => (byGrade.get(grade) ?? []).reduce((sum, { size }) => sum + size, 0);
  const counts = Object.fromEntries(GRADES.map((grade) => [grade, byGrade.get(grade)?.length ?? 0]));
  return { ...(counts as Record<Grade, number>), orphanBytes: bytesOf('orphan'), islandBytes: bytesOf('island') };
}
