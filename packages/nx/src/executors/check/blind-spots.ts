import { counted } from '#core/collections.ts';
import type { Context } from '#core/context.ts';
import { isHiddenFromNx } from '#core/workspace/projects.ts';

/** Names the files among these paths whose changes select no task. */
export function blindSpotHints({ workspace }: Context, paths: readonly string[]): string[] {
  const [first, ...others] = [...new Set(paths)]
    .filter((path) => workspace.has(path) && workspace.memo(`hidden ${path}`, () => isHiddenFromNx(workspace, path)))
    .sort();
  if (first === undefined) return [];
  const files = others.length > 0 ? `${first} and ${counted(others.length, 'more file')}` : first;
  return [`\`nx affected\` cannot see a change to ${files}, which .nxignore or .gitignore hides; \`nx run-many\` can`];
}
