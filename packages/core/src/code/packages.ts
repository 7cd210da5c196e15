import { groupBy } from '../base/collections.ts';
import { dirOf } from '../base/paths.ts';
import type { Context } from '../context/context.ts';
import { skipTest } from '../context/skip.ts';
import { memoized, narrowQuestion } from '../workspace/memoized.ts';
import { isMember, manifestAt, MEMBER_LISTS, projectAt } from '../workspace/projects.ts';
import type { Workspace } from '../workspace/workspace.ts';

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

export const WHAT_MAKES_PACKAGES = [
  '**/package.json',
  '**/project.json',
  '**/.gitignore',
  '**/.nxignore',
  ...MEMBER_LISTS,
];

const isOurs = narrowQuestion(
  'is a project',
  ({ workspace }: Context, dir: string): boolean =>
    dir === '.' || projectAt(workspace, dir) !== undefined || isMember(workspace, dir),
);

const foldersByName = memoized((context: Context): Map<string | undefined, string[]> => {
  const { workspace } = context;
  const isSkipped = skipTest(context);
  const manifests = workspace.glob('**/package.json').filter((path) => !isSkipped(path));
  return groupBy(manifests.map(dirOf), (dir) => packageAt(workspace, dir).name);
});

/**
 * Names are unique, so when a package has this one, only its own files can change the answer. When none has, any
 * package may be the one that has just lost the name. The root often bears the name of its main package, and gives way.
 */
const folderNamed = narrowQuestion(
  'package folder',
  (context: Context, name: string): string | undefined =>
    foldersByName(context)
      .get(name)
      ?.toSorted((a, b) => Number(a === '.') - Number(b === '.'))
      .find((dir) => isOurs(context, dir)),
  (_context, dir) => (dir === undefined || dir === '.' ? WHAT_MAKES_PACKAGES : []),
);

/** The workspace's package of this name. */
export function packageNamed(context: Context, name: string): Package | undefined {
  const { workspace } = context;
  const dir = isPackageName(name) ? folderNamed(context, name) : undefined;
  // Asking again puts on the record what makes that folder a package.
  return dir !== undefined && isOurs(context, dir) ? packageAt(workspace, dir) : undefined;
}

/**
 * The names of the workspace's packages that pass the test, sorted. Any manifest can change the answer. The test also
 * gets the folders whose package.json has that name, and runs before the dearer question of which is a member.
 */
export const packageNames = (context: Context, test: (name: string, dirs: readonly string[]) => boolean): string[] =>
  [...foldersByName(context)]
    .flatMap(([name, dirs]) => (name !== undefined && test(name, dirs) && packageNamed(context, name) ? name : []))
    .sort();
