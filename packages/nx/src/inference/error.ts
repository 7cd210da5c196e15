// All that is left when the plugin cannot work: one target that every change selects, and that fails with the cause.
import { openTree } from '#core/workspace/open-tree.ts';
import { WORKSPACE_PROJECT } from '#core/workspace/projects.ts';
import { Workspace } from '#core/workspace/workspace.ts';
import type { TargetNames } from '../options.ts';
import type { Host } from './host.ts';
import { defaultsFor } from './overrides.ts';
import { EVERY_FILE } from './targets.ts';
import { namerFor, type Projects, TAG, WORKSPACE_ROOT } from './virtual.ts';

const EXECUTOR = 'nx-stale:error';

export async function errorProject(
  root: string,
  host: Host,
  { targetName }: TargetNames,
  cause: string,
): Promise<Projects> {
  const tree = await openTree(root).catch(() => undefined);
  const name = tree ? namerFor(new Workspace(tree))(WORKSPACE_PROJECT) : WORKSPACE_PROJECT;
  // The cause is not an option, because Nx reads `{…}` in those.
  const target = { executor: EXECUTOR, cache: false, inputs: [EVERY_FILE], metadata: { description: cause } };
  if (!defaultsFor(host, targetName, EXECUTOR).some(({ entry }) => entry.inputs !== undefined)) {
    return { [WORKSPACE_ROOT]: { name, tags: [TAG], targets: { [targetName]: target } } };
  }
  // `targetDefaults` replaces these inputs too. Nx still selects a task that has its own hasher, and a project in
  // which any other target has them.
  const targets = {
    [targetName]: { ...target, executor: 'nx-stale:overridden' },
    'every-file': { executor: 'nx:noop', inputs: [EVERY_FILE] },
  };
  return { [WORKSPACE_ROOT]: { name, tags: [TAG], targets } };
}
