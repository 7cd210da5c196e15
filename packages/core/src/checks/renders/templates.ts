// Finds the templates that a build log names. The log itself does not say where they are.
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { groupBy } from '../../collections.ts';
import type { Context } from '../../context.ts';
import { readEntry } from '../../workspace/disk.ts';
import { sha256 } from '../../workspace/hashes.ts';
import { isOutside } from '../../workspace/paths.ts';
import { skipTest } from '../skip.ts';
import { type BuildLog, pathFrom, recordedPath } from './build-log.ts';
import { baseOf, isCopy } from './discover.ts';
import { isLocal } from './local.ts';

export interface TemplateFolder {
  /** From the root. Undefined for a folder that is no part of the tree, such as an installed package's. */
  dir: string | undefined;
  /** Undefined when there is no such template. Throws `Unreadable`. */
  read(key: string): Buffer | undefined;
}

/** The folder, or why there is none. */
export function templatesOf(context: Context, log: BuildLog): TemplateFolder | string {
  const named = context.settings.templates;
  if (named !== undefined) return namedFolder(context, named);
  const keys = [...log.templateHashes.keys()].filter((key) => !isOutside(key));
  const base = baseOf(log.dir);
  // A project's own templates come first, so that another project's of the same names neither count nor select it.
  const near = base === '.' ? undefined : bestFolders(context, keys, base);
  const { dirs, held } = near?.held === keys.length ? near : bestFolders(context, keys, '.');
  const [dir, other] = dirs;
  // A folder with a few of the names is a coincidence, and would block on all the others.
  if (dir === undefined || held * 2 < keys.length) return 'no folder in the workspace holds its templates';
  return other === undefined ? folderInTree(context, dir) : `both ${dir} and ${other} hold its templates`;
}

export function folderInTree({ workspace }: Context, dir: string): TemplateFolder {
  return {
    dir,
    read(key) {
      const path = pathFrom(dir, key);
      return path === undefined ? undefined : workspace.read(path);
    },
  };
}

function namedFolder(context: Context, named: string): TemplateFolder | string {
  const { workspace } = context;
  return workspace.memo(`templates ${named}`, () => {
    const dir = recordedPath(named);
    if (!isOutside(dir)) {
      // The folder is probed through a path below it, so that none of its files becomes an input as a witness.
      const probe = `${dir}/.gitignore`;
      const isBeyond = passesBeyondTree(context, dir) || (workspace.isIgnored(probe) && !workspace.tree.kindOf(dir));
      workspace.noteChoice(`templates ${dir}`, String(isBeyond), []);
      if (!isBeyond) return folderInTree(context, dir);
    }
    const folder = resolve(workspace.root, dir);
    const exists = fs.existsSync(folder);
    workspace.noteChoice('templates on disk', String(exists), []);
    return exists ? folderOnDisk(context, folder) : 'the named templates folder is not on this machine';
  });
}

/** Whether the way to a folder leaves the root or enters a submodule. */
function passesBeyondTree({ workspace }: Context, dir: string): boolean {
  return workspace.tree.kindOf(dir) !== 'directory' && workspace.resolve(`${dir}/.gitignore`).kind === 'outside';
}

/** No path of the workspace stands for these files, so only the digest sees them change. */
function folderOnDisk({ workspace }: Context, folder: string): TemplateFolder {
  return {
    dir: undefined,
    read: (key) =>
      workspace.memo(`template on disk ${key}`, () => {
        const file = join(folder, key);
        const bytes =
          !isOutside(key) && fs.existsSync(file) ? readEntry(fs.realpathSync(file), key, 'file') : undefined;
        workspace.noteChoice(`template ${key}`, bytes ? sha256(bytes) : '', []);
        return bytes;
      }),
  };
}

/** The folders below `within` that hold the most of these paths. */
function bestFolders(context: Context, keys: readonly string[], within: string): { dirs: string[]; held: number } {
  return context.workspace.memo(`template folders ${within}\0${keys.join('\0')}`, () => {
    const holders = groupBy(
      keys.flatMap((key) => foldersWith(context, key, within)),
      (dir) => dir,
    );
    const held = [...holders.values()].reduce((most, { length }) => Math.max(most, length), 0);
    return { dirs: [...holders.keys()].filter((dir) => holders.get(dir)?.length === held).sort(), held };
  });
}

function foldersWith(context: Context, key: string, within: string): string[] {
  const isSkipped = skipTest(context);
  return context.workspace
    .glob(`**/${key.replace(/[*[\]]/g, '?')}`, within)
    .filter((file) => `/${file}`.endsWith(`/${key}`))
    .filter((file) => !isSkipped(file) && !isCopy(context, file) && !isLocal(context, file))
    .map((file) => file.slice(0, -key.length - 1) || '.');
}
