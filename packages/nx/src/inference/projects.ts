// Runs the cached checks to learn what each project's verdict depends on.
import fs from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '#core/base/errors.ts';
import { sha256 } from '#core/base/hashes.ts';
import { childOf, dirOf } from '#core/base/paths.ts';
import { keptOrComputed } from '#core/engine/kept.ts';
import { isHermetic, type RunContext, saveCaches } from '#core/engine/open.ts';
import { selectedChecks } from '#core/engine/registry.ts';
import { allProjects, type Project, WORKSPACE_PROJECT } from '#core/workspace/projects.ts';
import { type QuestionRecord, reachOf } from '#core/workspace/record.ts';
import type { Workspace } from '#core/workspace/workspace.ts';
import { COMMON_PROJECT, type PluginOptions, type TargetNames } from '../options.ts';
import { commonPatterns, commonRecords, ownTest, probeTest } from '../tasks/inputs.ts';
import { subjectGlobs } from '../tasks/passes.ts';
import { listTasks, runTask, type Task, type TaskResult } from '../tasks/tasks.ts';
import { foldingIn } from './fold.ts';
import type { Host } from './host.ts';
import { overrideInDefaults, overrideInProject } from './overrides.ts';
import {
  type CheckedProject,
  commonNodes,
  generatorProject,
  type Layout,
  projectNodes,
  workspaceProject,
} from './targets.ts';
import { namerFor, type Projects } from './virtual.ts';

export interface Inferred {
  /** Of all that the projects are made from. */
  basis: string;
  projects: Projects;
}

/** Throws `UsageError`. The context must have a store. `last` is returned if it has the same basis. */
export async function projectsOf(
  context: RunContext,
  host: Host,
  options: PluginOptions & TargetNames,
  last?: Inferred,
): Promise<Inferred> {
  const { workspace } = context;
  refuse(overrideInDefaults(host, options));
  // Any change selects `workspace-docs`, so it needs no run to find its inputs.
  const tasks = options.tasks === 'workspace' ? [] : await listTasks(context);
  const layout = { ...options, host, cache: isHermetic(context) };
  const owned = tasks.filter((task): task is OwnedTask => task.project !== undefined);
  const { value: names } = await keptOrComputed(context, 'project names', () =>
    allProjects(workspace).map(({ name }) => name),
  );
  const run = (task: OwnedTask): Promise<TaskResult> => {
    if (!task.generators) refuse(overrideInProject(workspace, task.project.root, host, options.targetName));
    return runTask(context, task, { inputsOnly: true });
  };

  // Inputs follow from which questions were asked, and most edits change only the answers.
  const asked = [await questionsOf(context, [layout, tasks], async () => commonRecords(context, tasks))];
  for (const task of owned)
    asked.push(await questionsOf(context, [layout, task], async () => (await run(task)).records));
  saveCaches(context);
  const places = owned.map(({ project, generators }) => (generators ? undefined : asNxKnowsIt(workspace, project)));
  const about = owned.map(({ project, hasNested }) => [project, hasNested]);
  const basis = sha256(
    JSON.stringify([workspace.tree.listingId(), layout, subjectGlobs(context), names, about, places, asked]),
  );
  if (last?.basis === basis) return last;

  const runs: Run[] = [];
  for (const [at, task] of owned.entries()) runs.push({ ...task, result: await run(task), place: places[at] });
  const common = commonPatterns(context, commonRecords(context, tasks));
  return { basis, projects: nodesOf(context, runs, { layout, names, common }) };
}

interface OwnedTask extends Task {
  project: Project;
}

interface Run extends OwnedTask {
  result: TaskResult;
  /** Undefined for a generator's task. */
  place: ReturnType<typeof asNxKnowsIt> | undefined;
}

/** A hash of the questions that some work asks. It is stored, so an edit runs only the tasks that read the file. */
async function questionsOf(
  context: RunContext,
  about: unknown,
  work: () => Promise<readonly QuestionRecord[]>,
): Promise<string> {
  const { workspace, store } = context;
  const key = `questions of ${sha256(JSON.stringify([about, selectedChecks(context)]))}`;
  store?.dropIfTouched(key);
  const { value } = await keptOrComputed(context, key, async () => {
    workspace.noteListing();
    const records = await work();
    for (const record of records) workspace.include(record);
    const { direct, indirect } = reachOf(records);
    return sha256(JSON.stringify([direct.keys, indirect.keys, indirect.patterns].map((texts) => [...texts].sort())));
  });
  return value;
}

function nodesOf(
  context: RunContext,
  runs: readonly Run[],
  { layout, names, common }: { layout: Layout; names: readonly string[]; common: ReadonlySet<string> },
): Projects {
  const freeName = namerFor(names);
  const [workspaceName, commonName] = [freeName(WORKSPACE_PROJECT), freeName(COMMON_PROJECT)];
  const fold = foldingIn(context.workspace.tree);
  const checked: CheckedProject[] = [];
  const generated: Projects = {};
  for (const { project, result, place } of runs) {
    if (!place) {
      generated[project.root] = generatorProject(freeName(project.name), project.root, result.patterns, layout);
      continue;
    }
    const isProbe = probeTest(context, project.root, result.patterns);
    checked.push({
      ...place,
      refsName: () => freeName(`${project.name}-refs`),
      inputs: result,
      isCommon: (pattern) => common.has(pattern) || isProbe(pattern),
      fold,
      isOwn: ownTest(context, project.root),
    });
  }
  return Object.assign(
    workspaceProject(workspaceName, layout),
    ...checked.map((project) => projectNodes(project, layout)),
    generated,
    commonNodes(commonName, checked, layout),
  );
}

function refuse(override: string | undefined): void {
  if (override) throw new UsageError(override);
}

function asNxKnowsIt(
  workspace: Workspace,
  { name, root }: Project,
): Pick<CheckedProject, 'root' | 'nxRoot' | 'name' | 'isOnDisk'> {
  const manifest = ['project.json', 'package.json']
    .map((file) => childOf(root, file))
    .find((file) => workspace.has(file));
  const nxRoot = manifest === undefined ? root : dirOf(workspace.tree.source.diskPath(manifest));
  // With a project.json, Nx names the project itself, and our name could replace another plugin's. Without one we must
  // give a name: a nameless project stops every command, as in a sparse checkout that lacks the folder.
  const isNamed = fs.existsSync(join(workspace.root, nxRoot, 'project.json'));
  return {
    root,
    nxRoot,
    name: isNamed ? undefined : name,
    isOnDisk: isNamed || fs.existsSync(join(workspace.root, nxRoot, 'package.json')),
  };
}
