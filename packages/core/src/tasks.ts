// Splits the cached checks into one task for each project. Together the tasks give the findings of one full run.
import picomatch from 'picomatch';
import { CHECKS } from './checks/index.ts';
import { unrenderedLogs } from './checks/renders/own/targets.ts';
import { filesInScope } from './checks/skip.ts';
import { groupBy } from './collections.ts';
import { CONFIG_FILE } from './config/load.ts';
import type { Context } from './context.ts';
import type { Report } from './report/report.ts';
import { type Job, runJobs, selectedChecks } from './run.ts';
import { buildId } from './version.ts';
import { sha256 } from './workspace/hashes.ts';
import { ancestorsOf, childOf } from './workspace/paths.ts';
import { pathPattern } from './workspace/patterns.ts';
import { MEMBER_LISTS, ownerOf, type Project, projectAt } from './workspace/projects.ts';

export interface Task {
  /** Undefined for `workspace-docs`. */
  project: Project | undefined;
  /** The project's own files that some check takes as a subject. */
  files: readonly string[];
  /** Whether another task's project lies inside this one. */
  hasNested?: boolean;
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

// A nested project that comes or goes takes its docs with it.
const PROJECT_MARKS = ['**/project.json', '**/package.json', '**/.nxignore', '**/.gitignore'];

/** False when remark plugins run. They can read anything, so no record covers them and no result may be kept. */
export const isHermetic = ({ settings }: Context): boolean => settings.remarkPlugins.length === 0;

const subjectGlobs = (context: Context): string[] => [
  ...new Set(selectedChecks(context).flatMap((id) => (CHECKS[id].runsIn === 'project' ? CHECKS[id].subjects : []))),
];

/** A task for each project that has something to check, and always one for `workspace-docs`, which comes last. */
export function listTasks(context: Context): Task[] {
  const globs = subjectGlobs(context).map((glob) => picomatch.makeRe(glob, { dot: true, windows: false }));
  const subjects = filesInScope(context).filter((file) => globs.some((glob) => glob.test(file)));
  // A render that the config asks for is a subject before its build log exists.
  if (selectedChecks(context).includes('renders')) subjects.push(...unrenderedLogs(context));
  const byOwner = groupBy(subjects.sort(), (file) => ownerOf(context.workspace, file));
  const outer = new Set([...byOwner.keys()].flatMap((project) => (project ? ancestorsOf(project.root) : [])));
  const owned = [...byOwner].flatMap(([project, files]) =>
    project ? [{ project, files, hasNested: outer.has(project.root) }] : [],
  );
  return [...owned, { project: undefined, files: byOwner.get(undefined) ?? [] }];
}

/** The files besides its own that decide which subjects a project has. A nested project owns its own manifest. */
function boundsOf({ root }: Project, hasNested = false): string[] {
  const nested = hasNested ? PROJECT_MARKS.map((glob) => childOf(root === '.' ? root : pathPattern(root), glob)) : [];
  return [CONFIG_FILE, ...MEMBER_LISTS, ...nested];
}

/** The context must be recording, and its tasks must run one after another. */
export async function runTask(context: Context, { project, files, hasNested }: Task): Promise<TaskResult> {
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
    workspace.noteChoice(
      'subjects',
      subjects,
      project && isHermetic(context) ? boundsOf(project, hasNested) : ['**/*'],
    );
    // These questions settle whether the task exists at all.
    if (project) projectAt(workspace, project.root);
    return runJobs(cached, jobs, { files, diagnose: false });
  });
  const { cache: _cache, ...settings } = cached.settings;
  return {
    report,
    ownPatterns: [...subjectGlobs(context), ...PROJECT_MARKS],
    patterns: record.patterns(),
    digest: sha256(JSON.stringify([buildId, settings, record.digest()])),
  };
}

/** Runs every task. The context must be recording. */
export async function runTasks(context: Context): Promise<(Task & TaskResult)[]> {
  const results = [];
  for (const task of listTasks(context)) results.push({ ...task, ...(await runTask(context, task)) });
  return results;
}
