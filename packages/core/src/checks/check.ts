import type { Context } from '../context.ts';
import { Unreadable } from '../errors.ts';
import type { Problem, Reference } from '../findings/finding.ts';

/** What a run is asked about. */
export interface Scope {
  /** Sorted, without skipped files. A check picks its own subjects from these, and may read any other file. */
  files: readonly string[];
  /** Whether this run also answers for the workspace as a whole, as a full run and `workspace-docs` do. */
  isWorkspace: boolean;
}

export interface Outcome {
  problems: Problem[];
  references: Reference[];
  /** What the user should know about the run itself, such as a registry that gave no answer. */
  hints: string[];
}

/** A check's verdict on one subject must not depend on which other files are in scope. */
export type Check = (context: Context, scope: Scope) => Outcome | Promise<Outcome>;

export interface CheckModule {
  check: Check;
  /** Starts work in git that can go on while the checks before this one run. */
  start?: (context: Context) => Promise<void> | void;
  /** Absent files that the config asks for. The check gets those in scope among its files. */
  expected?: (context: Context) => string[];
}

/** Examines each file in turn. One that meets an unreadable file gives an `UNREADABLE` finding, and the rest go on. */
export function examineEach(files: readonly string[], examine: (file: string, outcome: Outcome) => void): Outcome {
  const outcome: Outcome = { problems: [], references: [], hints: [] };
  for (const file of files) {
    try {
      examine(file, outcome);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      outcome.problems.push(unreadableProblem(error));
    }
  }
  return outcome;
}

export const unreadableProblem = ({ reason, file, message }: Unreadable): Problem => ({
  code: 'UNREADABLE',
  reason,
  file,
  evidence: message,
});
