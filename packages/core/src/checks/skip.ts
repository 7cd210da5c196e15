import type { Context } from '../context.ts';
import { parseIgnoreRules } from '../workspace/ignore-rules.ts';
import { dirOf } from '../workspace/paths.ts';

/** Tests a path against `skip`. A skipped file is not checked, but it is still a valid target. */
export function skipTest({ workspace, settings }: Context): (path: string) => boolean {
  return workspace.memo('skip test', () => {
    const rules = parseIgnoreRules(settings.skip.join('\n'));
    if (!settings.skip.every((rule) => rule.endsWith('/'))) return (path) => path !== '.' && rules.ignores(path);
    // Rules for folders alone, as the default ones are, need testing once a folder and not once a file.
    const folders = new Map([['.', false]]);
    return (path) => {
      const dir = dirOf(path);
      let isSkipped = folders.get(dir);
      if (isSkipped === undefined) folders.set(dir, (isSkipped = rules.ignores(`${dir}/`)));
      return isSkipped;
    };
  });
}

/** A session checks the same listing again and again. */
const lastScopes = new WeakMap<readonly string[], { skip: string; files: readonly string[] }>();

/** Every file that a full run has in scope. It is not recorded: a cached check cannot list the whole tree. */
export function filesInScope(context: Context): readonly string[] {
  const { tree } = context.workspace;
  const skip = context.settings.skip.join('\n');
  const last = lastScopes.get(tree.paths);
  if (last?.skip === skip) return last.files;
  const isSkipped = skipTest(context);
  const files = tree.paths.filter((path) => !isSkipped(path) && tree.kindOf(path) !== 'submodule');
  lastScopes.set(tree.paths, { skip, files });
  return files;
}
