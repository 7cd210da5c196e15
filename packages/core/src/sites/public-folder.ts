// A web app serves its `public` or `static` folder at the top of its site, and may show the Markdown in any of its folders.
import { ancestorsOf, isDoc, joinPath } from '../base/paths.ts';
import type { Context } from '../context/context.ts';
import { findAmong, findFile, namesFile } from './files.ts';
import { advisory } from './missing.ts';
import type { Destination } from './site.ts';

export const PUBLIC_FOLDERS = ['public', 'static'];

/** For a path such as `/img/logo.png`. Undefined unless such a folder around the doc has the path's first part. */
export function resolveInPublicFolder(context: Context, doc: string, path: string): Destination | undefined {
  const [start, first] = path.split('/');
  if (start !== '' || !first || !namesFile(path) || isDoc(path) || /(?:^|\/)\./.test(doc)) return undefined;
  // A doc at the top of the app is about the app, and is read on GitHub.
  const folder = ancestorsOf(doc)
    .slice(1)
    .flatMap((dir) => PUBLIC_FOLDERS.map((name) => joinPath(dir, name)))
    .find((dir) => /^(?:file|directory)$/.test(context.workspace.resolve(joinPath(dir, first)).kind));
  if (folder === undefined) return undefined;
  const file = joinPath(folder, joinPath('/', path));
  return findAmong(context, [file]) ?? advisory(findFile(context, [file]), 'the app around the doc');
}
