// Light enough for every command to load: with no `.nx-stale/`, it costs one failed system call.
import { holdersOf } from './holders.ts';
import { unfinishedIds } from './layout.ts';

export interface InterruptedRun {
  backup: string;
  /** One line that tells the user what happened and what to do. */
  hint: string;
}

/** The writing command that died before it finished, if there is one. */
export function interruptedRun(root: string): InterruptedRun | undefined {
  const backup = unfinishedIds(root).at(-1);
  if (backup === undefined || holdersOf(root).some(({ isAlive }) => isAlive)) return undefined;
  // A run that ended between the two questions was not interrupted.
  return unfinishedIds(root).includes(backup) ? { backup, hint: interruptionHint(backup) } : undefined;
}

export const interruptionHint = (backup: string): string =>
  `A writing command was interrupted (backup ${backup}). Run \`nx-stale restore\` to bring back the old files, ` +
  'or `nx-stale restore --keep` to keep them as they are.';
