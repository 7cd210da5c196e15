import { isRecord, stringsIn } from '../base/collections.ts';
import { childOf } from '../base/paths.ts';
import type { Workspace } from './workspace.ts';
import { parseYaml } from './yaml.ts';

/** The member globs of a pnpm workspace. Throws `Unreadable`. */
export function pnpmMembers(workspace: Workspace, dir = '.'): string[] {
  const file = childOf(dir, 'pnpm-workspace.yaml');
  const text = workspace.text(file);
  if (text === undefined) return [];
  const value = parseYaml(text, file);
  return stringsIn(isRecord(value) ? value.packages : undefined);
}
