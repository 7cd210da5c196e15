// The folders that Nx certainly takes for projects, by the rules of its own package.json and project.json plugins.
import picomatch from 'picomatch';
import { isRecord, stringsIn } from '../base/collections.ts';
import { unlessUnreadable } from '../base/errors.ts';
import { ancestorsOf, childOf, dirOf, joinPath, nameOf } from '../base/paths.ts';
import { isIgnoredBy } from './ignore-rules.ts';
import { readJsonObject } from './json.ts';
import { memoized, narrowQuestion } from './memoized.ts';
import { pnpmMembers } from './pnpm.ts';
import type { Workspace } from './workspace.ts';

/** The virtual project that owns the files in no project. */
export const WORKSPACE_PROJECT = 'workspace-docs';

/** The files at the root that say which folders are members. */
export const MEMBER_LISTS = ['package.json', 'pnpm-workspace.yaml', 'lerna.json'] as const;

export interface Project {
  name: string;
  root: string;
}

/** A file that cannot be read counts as absent here: Nx and the package manager report it themselves. */
export const manifestAt = (workspace: Workspace, dir: string, name = 'package.json'): Record<string, unknown> =>
  unlessUnreadable(() => readJsonObject(workspace, childOf(dir, name))) ?? {};

const memberGlobs = narrowQuestion('member globs', ({ workspace }: { workspace: Workspace }, top: string): string[] => {
  if (!workspace.has(childOf(top, 'package.json'))) return [];
  const { workspaces, nx } = manifestAt(workspace, top);
  const lerna = stringsIn(manifestAt(workspace, top, 'lerna.json').packages);
  return [
    ...stringsIn(isRecord(workspaces) ? workspaces.packages : workspaces),
    ...(unlessUnreadable(() => pnpmMembers(workspace, top)) ?? []),
    ...(lerna.length === 0 && workspace.has(childOf(top, 'lerna.json')) ? ['packages/*'] : lerna),
    ...(nx ? ['.'] : []),
  ];
});

const manifestGlob = (glob: string): string =>
  glob.endsWith('/package.json') ? joinPath(glob) : joinPath(glob, 'package.json');

/** Tests a folder against the member globs of the package manager's workspace at `top`. */
const memberTest = memoized((workspace: Workspace, top: string): ((dir: string) => boolean) => {
  const globs = memberGlobs({ workspace }, top);
  const included = globs.filter((glob) => !glob.startsWith('!')).map(manifestGlob);
  const excluded = globs.filter((glob) => glob.startsWith('!')).map((glob) => manifestGlob(glob.slice(1)));
  // A list that only excludes starts from every package.
  if (excluded.length > 0 && !included.some((glob) => glob !== 'package.json')) included.push('**/package.json');
  const matcherOf = (list: string[]): ((dir: string) => boolean) => {
    const matches = picomatch(list, { windows: false });
    return (dir) => matches(childOf(top === '.' ? dir : dir.slice(top.length + 1), 'package.json'));
  };
  const [isIncluded, isExcluded] = [matcherOf(included), matcherOf(excluded)];
  return (dir) => isIncluded(dir) && !isExcluded(dir);
});

/** What is copied into a reader's project may be a workspace too. */
const NOT_OURS = /(?:^|\/)_*(?:examples?|samples?|templates?|starters?|fixtures?|tests?|e2e|vendor)_*(?:\/|$)/i;

/**
 * Whether the package manager takes the folder for a package. Nx does not where an ignore file hides it, or where a
 * repository of several languages keeps its JavaScript workspace in a folder.
 */
export const isMember = (workspace: Workspace, dir: string): boolean =>
  workspace.has(childOf(dir, 'package.json')) && isListedMember(workspace, dir);

function isListedMember(workspace: Workspace, dir: string): boolean {
  if (memberGlobs({ workspace }, '.').length > 0) return memberTest(workspace, '.')(dir);
  return ancestorsOf(dir).some((top) => top !== '.' && !NOT_OURS.test(top) && memberTest(workspace, top)(dir));
}

/** Nx reads `.nxignore` as it does `.gitignore`, and does not ask whether git tracks the file all the same. */
export function isHiddenFromNx(workspace: Workspace, file: string): boolean {
  return (
    isIgnoredBy((dir) => workspace.ignoreRulesIn(childOf(dir, '.nxignore')), file, false) || workspace.isIgnored(file)
  );
}

const nameIn = (manifest: unknown): string | undefined =>
  isRecord(manifest) && typeof manifest.name === 'string' && manifest.name ? manifest.name : undefined;

/** The project whose root is this folder. */
export const projectAt = memoized((workspace: Workspace, root: string): Project | undefined => {
  const counts = (name: string, isListed = (): boolean => true): boolean =>
    workspace.has(childOf(root, name)) && isListed() && !isHiddenFromNx(workspace, childOf(root, name));
  const config = counts('project.json') ? manifestAt(workspace, root, 'project.json') : undefined;
  if (!config && !counts('package.json', () => memberTest(workspace, '.')(root))) return undefined;
  // With another `root`, the file describes a project that lies elsewhere.
  if (typeof config?.root === 'string' && joinPath(config.root) !== root) return undefined;
  const manifest = manifestAt(workspace, root);
  return { name: nameIn(config) ?? nameIn(manifest.nx) ?? nameIn(manifest) ?? nameOf(root).toLowerCase(), root };
});

/** Every project, by root. Do not call it from one project's task, which would then depend on every manifest. */
export function allProjects(workspace: Workspace): Project[] {
  const manifests = ['package.json', 'project.json'].flatMap((name) => workspace.glob(`**/${name}`));
  return [...new Set(manifests.map(dirOf))].sort().flatMap((root) => projectAt(workspace, root) ?? []);
}

/** The nearest project around a file, or undefined for a file of `workspace-docs`. */
export function ownerOf(workspace: Workspace, file: string): Project | undefined {
  return projectAround(workspace, dirOf(file));
}

const projectAround: (workspace: Workspace, dir: string) => Project | undefined = memoized(
  (workspace: Workspace, dir: string): Project | undefined =>
    projectAt(workspace, dir) ?? (dir === '.' ? undefined : projectAround(workspace, dirOf(dir))),
);

/** The folders of the package manager's workspace members, the root aside. */
export const memberRoots = memoized((workspace: Workspace): string[] =>
  workspace
    .glob('**/package.json')
    .map(dirOf)
    .filter((dir) => dir !== '.' && isListedMember(workspace, dir)),
);
