import type { LibraryReport } from '../checks/skills/libraries.ts';
import type { Options } from '../config/settings.ts';
import { openContext } from '../context.ts';
import type { UpdateOptions, UpdateReport } from '../skill-updates/update.ts';

export type { LibraryReport, UpdateReport as SkillUpdateReport };

type Where = Pick<Options, 'cwd' | 'root'>;

/** What `nx-stale skills --json` prints. */
export async function scanSkills(options: Where & Pick<Options, 'published'> = {}): Promise<LibraryReport[]> {
  const { libraryReports } = await import('../checks/skills/libraries.ts');
  return (await libraryReports(await openContext(options))).libraries;
}

/** Runs `nx-stale skills update`. Throws `UsageError` when it cannot. */
export async function updateSkills(options: Where & UpdateOptions = {}): Promise<UpdateReport> {
  const { runUpdate } = await import('../skill-updates/update.ts');
  return (await runUpdate(await openContext(options), options)).report;
}
