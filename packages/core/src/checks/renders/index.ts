import type { Context } from '../../context.ts';
import { type Check, examineEach, type Outcome } from '../check.ts';
import { allRecords, isLog, isRecordOfGenerator } from './discover.ts';
import { examineBridge } from './examine-bridge.ts';
import { examineRender } from './examine-render.ts';
import { isLocal, LOCAL_MARK, localView } from './local.ts';
import { idleGlobHints } from './own/targets.ts';

export { unrenderedLogs as expected } from './own/targets.ts';

export const check: Check = (given, { files, isWorkspace }) => {
  const context = localView(given);
  const { workspace } = context;
  const everywhere = isWorkspace ? allRecords(context) : [];
  // A log that the config asks for may be absent, and if git ignores it, that is as it should be.
  const subjects = [
    ...files.filter(
      (file) => isRecordOfGenerator(context, file) && (workspace.has(file) || !workspace.isIgnored(file)),
    ),
    ...everywhere.filter((file) => isLocal(context, file)),
  ];
  const outcome = examineRecords(context, subjects);
  if (isWorkspace && everywhere.length === 0 && !context.settings.render) {
    const evidence = 'there is no build log and no bridge manifest, so no generated file was checked';
    outcome.problems.push({ code: 'PROVENANCE_ABSENT', reason: 'none', file: '.', evidence });
  }
  if (isWorkspace) outcome.hints.push(...idleGlobHints(context));
  return outcome;
};

/** Examines build logs and bridge manifests. */
export function examineRecords(context: Context, files: readonly string[]): Outcome {
  const outcome = examineEach(files, (file, into) =>
    (isLog(file) ? examineRender : examineBridge)(context, file, into),
  );
  for (const problem of outcome.problems) {
    if (isLocal(context, problem.file) && !problem.evidence.endsWith(LOCAL_MARK)) problem.evidence += LOCAL_MARK;
  }
  return outcome;
}
