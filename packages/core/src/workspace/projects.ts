// The folders that Nx certainly takes for projects. Claiming any other folder would break its project graph.
import picomatch from 'picomatch';
import { isRecord, stringsIn } from '../collections.ts';
import { unlessUnreadable } from '../errors.ts';
import { readJsonObject } from './json.ts';
import { childOf, dirOf, joinPath } from './paths.ts';
import type { Workspace } from './workspace.ts';
import { parseYaml } from './yaml.ts';

/** The virtual project that owns the files in no project. */
export const WORKSPACE_PROJECT = 'workspace-docs';

/** The files at the root that say which folders are members. */
export const MEMBER_LISTS = ['package.json', 'pnpm-workspace.yaml'] as const;

export interface Project {
  name: string;
  root: string;
}

/** A file that cannot be read is as good as none here: Nx and the package manager report it themselves. */
export const manifestAt = (workspace: Workspace, dir: string, name = 'package.json'): Record<string, unknown> =>
  unlessUnreadable(() => readJsonObject(workspace, childOf(dir, name))) ?? {};

function memberGlobs(workspace: Workspace): string[] {
  const { workspaces } = manifestAt(workspace, '.');
  const pnpm = unlessUnreadable(() => parseYaml(workspace.text('pnpm-workspace.yaml') ?? '', 'pnpm-workspace.yaml'));
  return [
    ...stringsIn(isRecord(workspaces) ? workspaces.packages : workspaces),
    ...stringsIn(isRecord(pnpm) ? pnpm.packages : undefined),
  ];
}

/** Tests a folder against the member globs of the package manager's workspace. */
export function memberTest(workspace: Workspace): (dir: string) => boolean {
  return workspace.memo('member test', () => {
    const globs = memberGlobs(workspace);
    const matcher = (list: string[]): picomatch.Matcher =>
      picomatch(
        list.map((glob) => joinPath(glob, 'package.json')),
        { dot: true, windows: false },
      );
    const included = matcher(globs.filter((glob) => !glob.startsWith('!')));
    const excluded = matcher(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
    return (dir) => included(childOf(dir, 'package.json')) && !excluded(childOf(dir, 'package.json'));
  });
}

/** The folders of the package manager's workspace members. */
export function memberRoots(workspace: Workspace): string[] {
  return workspace.memo('members', () => workspace.glob('**/package.json').map(dirOf).filter(memberTest(workspace)));
}

const nameIn = (manifest: unknown): string | undefined =>
  isRecord(manifest) && typeof manifest.name === 'string' && manifest.name ? manifest.name : undefined;

/** The project whose root is this folder. */
export function projectAt(workspace: Workspace, root: string): Project | undefined {
  const hasProjectJson = workspace.has(childOf(root, 'project.json'));
  if (
    !hasProjectJson &&
    !(workspace.has(childOf(root, 'package.json')) && root !== '.' && memberTest(workspace)(root))
  ) {
    return undefined;
  }
  const manifest = manifestAt(workspace, root);
  const name =
    nameIn(manifestAt(workspace, root, 'project.json')) ??
    nameIn(manifest.nx) ??
    nameIn(manifest) ??
    (hasProjectJson && root !== '.' ? root.slice(root.lastIndexOf('/') + 1) : undefined);
  return name === undefined ? undefined : { name, root };
}

/** The nearest project around a file, or undefined for a file of `workspace-docs`. */
export function ownerOf(workspace: Workspace, file: string): Project | undefined {
  const around = (dir: string): Project | undefined =>
    workspace.memo(`owner ${dir}`, () => projectAt(workspace, dir) ?? (dir === '.' ? undefined : around(dirOf(dir))));
  return around(dirOf(file));
}
