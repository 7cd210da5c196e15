import { groupBy } from '../../collections.ts';
import type { Context } from '../../context.ts';
import { dirOf } from '../../workspace/paths.ts';
import { manifestAt, MEMBER_LISTS, projectAt } from '../../workspace/projects.ts';
import { Workspace } from '../../workspace/workspace.ts';
import { skipTest } from '../skip.ts';

export interface Package {
  dir: string;
  name: string | undefined;
  version: string | undefined;
  isPrivate: boolean;
}

export const isPackageName = (name: string): boolean => /^(?:@\w[\w.~-]*\/)?\w[\w.~-]*$/.test(name);

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

export function packageAt(workspace: Workspace, dir: string): Package {
  const manifest = manifestAt(workspace, dir);
  return { dir, name: textOf(manifest.name), version: textOf(manifest.version), isPrivate: manifest.private === true };
}

const WHAT_MAKES_PACKAGES = ['**/package.json', '**/project.json', '**/.gitignore', '**/.nxignore', ...MEMBER_LISTS];

const isOurs = (workspace: Workspace, dir: string): boolean => dir === '.' || projectAt(workspace, dir) !== undefined;

/** Read off the record, or every skill would depend on every package. */
function folderNamed(context: Context, name: string): string | undefined {
  const isSkipped = skipTest(context);
  const { unrecorded, folders } = context.workspace.memo('packages by name', () => {
    const workspace = new Workspace(context.workspace.tree);
    const dirs = workspace.tree
      .named('package.json')
      .filter((path) => !isSkipped(path))
      .map(dirOf);
    return { unrecorded: workspace, folders: groupBy(dirs, (dir) => packageAt(workspace, dir).name) };
  });
  return folders.get(name)?.find((dir) => isOurs(unrecorded, dir));
}

/**
 * The workspace's package of this name. Names are unique, so when there is one, only its own files can change the
 * answer. When there is none, any package may be the one that has just lost the name.
 */
export function packageNamed(context: Context, name: string): Package | undefined {
  if (!isPackageName(name)) return undefined;
  const { workspace } = context;
  const dir = folderNamed(context, name);
  const patterns = dir === undefined ? WHAT_MAKES_PACKAGES : [];
  workspace.noteChoice(`package ${name}`, dir ?? '', patterns);
  // Asking again puts on the record what makes that folder a package.
  return dir !== undefined && isOurs(workspace, dir) ? packageAt(workspace, dir) : undefined;
}
