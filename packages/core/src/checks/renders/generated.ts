import type { Context } from '../../context.ts';
import { allRecords, isLog } from './discover.ts';
import { examineRecords } from './index.ts';

/** The outputs and the templates of every render, from the root. An edit to one would make its render stale. */
export function generatedFiles(context: Context): Set<string> {
  const { workspace } = context;
  return workspace.memo('generated files', () => {
    const { references } = examineRecords(context, allRecords(context).filter(isLog));
    return new Set(references.flatMap(({ target }) => (target ? [target, workspace.resolve(target).path] : [])));
  });
}
