// From a context to a report: run the checks, classify what they find, suppress, diagnose.
import type { Outcome, Scope } from './checks/check.ts';
import { CHECK_IDS, type CheckId, CHECKS } from './checks/index.ts';
import { filesInScope } from './checks/skip.ts';
import { conventionsOf } from './config/settings.ts';
import type { Context } from './context.ts';
import { classify } from './findings/classify.ts';
import type { Finding, Problem } from './findings/finding.ts';
import { deadSuppressionHints, suppress } from './findings/suppress.ts';
import { historyStatus } from './history/status.ts';
import { buildReport, comparePlaces, distinctFindings, type Report } from './report/report.ts';
import { isDoc, isWithin } from './workspace/paths.ts';
import { ownerOf, WORKSPACE_PROJECT } from './workspace/projects.ts';

export interface RunOptions {
  /** Files and folders, relative to the root. The default is the whole workspace. */
  paths?: readonly string[];
  /** Lists every reference in the report. */
  all?: boolean;
  /** False leaves out history's evidence and the repairs. */
  diagnose?: boolean;
  onProgress?: (step: CheckId | 'diagnosis') => void;
}

export interface Job {
  check: CheckId;
  scope: Scope;
}

export const selectedChecks = ({ settings }: Context): CheckId[] =>
  CHECK_IDS.filter((id) => settings.only?.includes(id) ?? true);

/** Runs the selected checks on the workspace, or on the files under some paths. */
export async function runChecks(context: Context, options: RunOptions = {}): Promise<Report> {
  const checks = selectedChecks(context);
  const modules = await Promise.all(checks.map(async (id) => ({ ...(await CHECKS[id].load()), id })));
  await Promise.all(modules.map(({ start }) => start?.(context)));

  const { paths = ['.'] } = options;
  const isWorkspace = paths.includes('.');
  const asked = (all: readonly string[]): readonly string[] =>
    isWorkspace ? all : all.filter((file) => paths.some((path) => isWithin(file, path)));
  const files = asked(filesInScope(context));
  const jobs = modules.map(({ id, expected }): Job => {
    const absent = asked(expected?.(context) ?? []);
    return { check: id, scope: { files: absent.length > 0 ? [...files, ...absent].sort() : files, isWorkspace } };
  });
  const isComplete = isWorkspace && historyStatus(context) === 'ok' && checks.length === CHECK_IDS.length;
  return runJobs(context, jobs, { ...options, files, isComplete });
}

export interface JobOptions extends Omit<RunOptions, 'paths'> {
  /** The files that this run answers for, whose docs the summary counts. */
  files: readonly string[];
  /** Whether every finding is in view, so that a suppression that matches none is known to be dead. */
  isComplete?: boolean;
}

export async function runJobs(context: Context, jobs: readonly Job[], options: JobOptions): Promise<Report> {
  // Read before the checks begin, since the matrix watches which conventions they read.
  const conventions = conventionsOf(context.settings);
  const outcomes: Outcome[] = [];
  for (const { check: id, scope } of jobs) {
    options.onProgress?.(id);
    const { check } = await CHECKS[id].load();
    outcomes.push(await check(context, scope));
  }

  const suppression = suppress(
    context,
    findingsOf(
      context,
      outcomes.flatMap(({ problems }) => problems),
    ),
  );
  let findings = suppression.kept;
  if (options.diagnose !== false && findings.some(({ tier }) => tier !== 0)) {
    options.onProgress?.('diagnosis');
    const { diagnose } = await import('./diagnosis/index.ts');
    findings = await diagnose(context, findings);
  }

  const references = outcomes.flatMap((outcome) => outcome.references);
  const hints = outcomes.flatMap((outcome) => outcome.hints);
  if (options.isComplete) hints.push(...deadSuppressionHints(context, suppression));
  return buildReport({
    settings: conventions,
    checks: jobs.map(({ check }) => check),
    history: historyStatus(context),
    findings,
    hints: [...new Set(hints)],
    references: options.all ? references.sort(comparePlaces) : undefined,
    counts: {
      docs: options.files.filter((file) => isDoc(file) && context.workspace.tree.kindOf(file) === 'file').length,
      references: references.length,
      suppressed: suppression.ignored.length + suppression.accepted.length,
      unverifiable: references.filter(({ verdict }) => verdict === 'unverifiable').length,
    },
  });
}

function findingsOf(context: Context, problems: readonly Problem[]): Finding[] {
  const projectOf = (file: string): string => ownerOf(context.workspace, file)?.name ?? WORKSPACE_PROJECT;
  return distinctFindings(problems.map((problem) => classify(context, problem, projectOf(problem.file))));
}
