// What the cached tasks leave out: history, notes, and the versions that the registry has.
import { CHECKS } from './checks/index.ts';
import { filesInScope } from './checks/skip.ts';
import { type Context, deriveContext } from './context.ts';
import { buildReport, type Report } from './report/report.ts';
import { type Job, runJobs, selectedChecks } from './run.ts';
import { buildId } from './version.ts';
import { fingerprintOf } from './workspace/fingerprint.ts';
import { sha256 } from './workspace/hashes.ts';

export async function runHistoryTask(context: Context): Promise<Report> {
  const files = filesInScope(context);
  const scope = { files, isWorkspace: true };
  const checks = selectedChecks(context);
  const jobs = checks.filter((id) => CHECKS[id].runsIn === 'history').map((check) => ({ check, scope }));
  const report = await runJobs(context, jobs, { files });
  if (!context.settings.published || !checks.includes('skills')) return report;

  // The cached tasks report the rest of what the skills check finds, so only what the registry adds belongs here.
  const skills: Job[] = [{ check: 'skills', scope }];
  const published = await runJobs(context, skills, { files });
  const offline = deriveContext(context, { settings: { published: false } });
  const local = await runJobs(offline, skills, { files, diagnose: false });
  const known = new Set(local.findings.map(({ key }) => key));
  return buildReport({
    ...report,
    findings: [...report.findings, ...published.findings.filter(({ key }) => !known.has(key))],
    hints: [...report.hints, ...published.hints.filter((hint) => !local.hints.includes(hint))],
    counts: report.summary,
  });
}

/** Any file and any commit can change this task's report, so its digest covers them all. */
export async function historyDigest({ workspace }: Context): Promise<string> {
  const fingerprint = await fingerprintOf(workspace.root);
  return sha256(JSON.stringify([buildId, fingerprint?.digest ?? workspace.tree.paths]));
}
