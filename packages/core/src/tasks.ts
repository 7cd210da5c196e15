// Splits the cached checks into one task for each project. Together the tasks give the findings of one full run.
import picomatch from 'picomatch';
import { CHECKS } from './checks/index.ts';
import { filesInScope } from './checks/skip.ts';
import { groupBy } from './collections.ts';
import { CONFIG_FILE } from './config/load.ts';
import type { Context } from './context.ts';
import type { Report } from './report/report.ts';
import { type Job, runJobs, selectedChecks } from './run.ts';
import { buildId } from './version.ts';
import { sha256 } from './workspace/hashes.ts';
import { MEMBER_LISTS, ownerOf, type Project } from './workspace/projects.ts';

export interface Task {
  /** Undefined for `workspace-docs`. */
  project: Project | undefined;
  /** The project's own files that some check takes as a subject. */
  files: readonly string[];
}

export interface TaskResult {
  /** Without history's evidence or repairs, and with no absolute path. */
  report: Report;
  /** Globs from the project's folder, over the files that it owns, for what can become a subject or cease to be one. */
  ownPatterns: string[];
  /** Globs from the root for every other path that can change the report. */
  patterns: string[];
  /** Of the answers, the settings and the engine's version. Equal digests mean equal reports. */
  digest: string;
}

const subjectGlobs = (context: Context): string[] => [
  ...new Set(selectedChecks(context).flatMap((id) => (CHECKS[id].runsIn === 'project' ? CHECKS[id].subjects : []))),
];

/** A task for each project that has something to check, and always one for `workspace-docs`, which comes last. */
export function listTasks(context: Context): Task[] {
  const globs = subjectGlobs(context).map((glob) => picomatch.makeRe(glob, { dot: true, windows: false }));
  const subjects = filesInScope(context).filter((file) => globs.some((glob) => glob.test(file)));
  const byOwner = groupBy(subjects, (file) => ownerOf(context.workspace, file));
  const owned = [...byOwner].flatMap(([project, files]) => (project ? [{ project, files }] : []));
  return [...owned, { project: undefined, files: byOwner.get(undefined) ?? [] }];
}

/** The context must be recording, and its tasks must run one after another. */
export async function runTask(context: Context, { project, files }: Task): Promise<TaskResult> {
  const { workspace } = context;
  const isWorkspace = project === undefined;
  const jobs = selectedChecks(context).flatMap((check): Job[] => {
    const { runsIn } = CHECKS[check];
    if (runsIn === 'project') return [{ check, scope: { files, isWorkspace } }];
    return runsIn === 'workspace' && isWorkspace
      ? [{ check, scope: { files: filesInScope(context), isWorkspace } }]
      : [];
  });
  const cached = { ...context, settings: { ...context.settings, git: false, published: false } };
  const { result: report, record } = await workspace.record(() => {
    const subjects = files.map((file) => `${workspace.tree.kindOf(file)} ${file}`).join('\0');
    workspace.noteChoice('subjects', subjects, isWorkspace ? ['**/*'] : [CONFIG_FILE, ...MEMBER_LISTS]);
    return runJobs(cached, jobs, { files, diagnose: false });
  });
  const { cache: _cache, ...settings } = cached.settings;
  return {
    report,
    // A nested project that comes or goes takes its docs with it.
    ownPatterns: [...subjectGlobs(context), '**/project.json', '**/package.json'],
    patterns: record.patterns(),
    digest: sha256(JSON.stringify([buildId, settings, record.digest()])),
  };
}
