// Settings that Nx lays over an inferred target. One that replaces what selects or hashes a task makes its green worthless.
import picomatch from 'picomatch';
import { isRecord, stringsIn } from '#core/collections.ts';
import { childOf } from '#core/workspace/paths.ts';
import { manifestAt } from '#core/workspace/projects.ts';
import type { Workspace } from '#core/workspace/workspace.ts';
import type { TargetNames } from '../options.ts';
import type { Host } from './host.ts';
import { EXECUTORS } from './targets.ts';

const REMEDY = 'remove it, or give the plugin another "targetName" in nx.json';

/** From Nx 23 on, `"..."` in a list stands for what was inferred. */
function replaces(list: unknown, { major }: Host): boolean {
  return list !== undefined && !(major >= 23 && Array.isArray(list) && list.includes('...'));
}

function runsSomethingElse({ executor, command }: Record<string, unknown>, ours: string): boolean {
  return command !== undefined || (executor !== undefined && executor !== ours);
}

/** One line that names the first entry of `targetDefaults` that breaks a target. */
export function overrideInDefaults(host: Host, { targetName, historyTargetName }: TargetNames): string | undefined {
  const targets = [
    { name: targetName, executor: EXECUTORS.check, lists: ['inputs', 'dependsOn'] },
    { name: historyTargetName, executor: EXECUTORS.history, lists: ['inputs'] },
    ...(host.selects === 'projects' ? [{ name: 'nx:noop', executor: 'nx:noop', lists: ['inputs', 'dependsOn'] }] : []),
  ];
  const defaults: Record<string, unknown> = host.nxJson.targetDefaults ?? {};
  for (const { name, executor, lists } of targets) {
    // Nx takes the entry for the executor, else the one for the name, else one whose glob matches the name.
    const exact = [executor, name].find((key) => Object.hasOwn(defaults, key));
    const globs = name === executor ? [] : Object.keys(defaults).filter((key) => key && picomatch.isMatch(name, key));
    for (const key of exact === undefined ? globs : [exact]) {
      // Nx passes over an entry that is meant for another executor.
      const entries = [defaults[key]]
        .flat()
        .filter(isRecord)
        .filter((entry) => !runsSomethingElse(entry, executor));
      const field =
        lists.find((list) => entries.some((entry) => replaces(entry[list], host))) ??
        (executor === EXECUTORS.history && entries.some(({ cache }) => cache === true) ? 'cache' : undefined);
      if (field) return `nx.json: targetDefaults "${key}" replaces the inferred "${field}"; ${REMEDY}`;
    }
  }
  return undefined;
}

/** One line that names what breaks the target in a project's own files. */
export function overrideInProject(
  workspace: Workspace,
  root: string,
  host: Host,
  targetName: string,
): string | undefined {
  const { scripts, nx } = manifestAt(workspace, root);
  const { includedScripts, targets: inPackage } = isRecord(nx) ? nx : {};
  const isIncluded = includedScripts === undefined || stringsIn(includedScripts).includes(targetName);
  if (isRecord(scripts) && Object.hasOwn(scripts, targetName) && isIncluded) {
    return `${childOf(root, 'package.json')}: the script "${targetName}" replaces the inferred target; ${REMEDY}`;
  }
  const declared = { 'package.json': inPackage, 'project.json': manifestAt(workspace, root, 'project.json').targets };
  for (const [file, targets] of Object.entries(declared)) {
    for (const [key, target] of Object.entries(isRecord(targets) ? targets : {})) {
      if (!isRecord(target) || !key || !picomatch.isMatch(targetName, key)) continue;
      const isOther = runsSomethingElse(target, EXECUTORS.check);
      const what = isOther ? key === targetName && 'target' : replaces(target.inputs, host) && '"inputs"';
      if (what) return `${childOf(root, file)}: the target "${key}" replaces the inferred ${what}; ${REMEDY}`;
    }
  }
  return undefined;
}
