// The list of checks. One id names a check's folder, its test and its page in `docs/checks/`.
import type { CheckModule } from './check.ts';
import { AGENTS, DOCS, LOGS } from './subjects.ts';

export interface CheckEntry {
  /**
   * Where it runs under Nx: in each project's cached `stale` target, over the whole tree in `workspace-docs:stale`,
   * or in the uncached `stale-history`. Only the last may read history, the clock or the network.
   */
  runsIn: 'project' | 'workspace' | 'history';
  /** Globs, from a project's folder, for every file that the check may take as a subject. */
  subjects: readonly string[];
  load(): Promise<CheckModule>;
}

export type CheckId = 'links' | 'quotes' | 'conflicts' | 'renders' | 'skills' | 'history' | 'notes';

export const CHECKS: Record<CheckId, CheckEntry> = {
  links: { runsIn: 'project', subjects: [...DOCS, ...AGENTS], load: () => import('./links/index.ts') },
  quotes: { runsIn: 'project', subjects: DOCS, load: () => import('./quotes/index.ts') },
  conflicts: { runsIn: 'workspace', subjects: ['**/*'], load: () => import('./conflicts/index.ts') },
  renders: { runsIn: 'project', subjects: LOGS, load: () => import('./renders/index.ts') },
  skills: { runsIn: 'project', subjects: ['**/SKILL.md'], load: () => import('./skills/index.ts') },
  history: { runsIn: 'history', subjects: DOCS, load: () => import('./history/index.ts') },
  notes: { runsIn: 'history', subjects: ['**/*'], load: () => import('./notes/index.ts') },
};

export const CHECK_IDS = Object.keys(CHECKS) as CheckId[];
