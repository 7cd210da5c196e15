// `--since REF`: what a change caused is what a check of the tree before it did not find.
import { counted } from './collections.ts';
import { CHECKS } from './checks/index.ts';
import { type Context, deriveContext } from './context.ts';
import type { Finding } from './findings/finding.ts';
import { isSuppressible } from './findings/suppress.ts';
import { buildReport, type Report } from './report/report.ts';
import { runChecks } from './run.ts';
import { changedSince, forkPoint, treeAt } from './workspace/commit-tree.ts';

export async function keepCausedSince(
  context: Context,
  report: Report,
  ref: string,
  paths?: readonly string[],
): Promise<Report> {
  const { tree } = context.workspace;
  const base = await forkPoint(tree, ref);
  const changed = await changedSince(tree, base);
  const only = report.checks.filter((id) => CHECKS[id].runsIn !== 'history');
  const before = deriveContext(context, { tree: await treeAt(tree, base, changed), settings: { only, git: false } });
  const { findings: old } = await runChecks(before, { paths, diagnose: false });

  const remaining = new Map<string, number>();
  for (const { key } of old) remaining.set(key, (remaining.get(key) ?? 0) + 1);
  const isCaused = (finding: Finding): boolean => {
    const { key, file, target } = finding;
    // History and notes cannot be replayed at a commit, so their findings count when either end changed.
    if (needsHistory(finding)) return changed.has(file) || changed.has(target ?? file);
    const count = remaining.get(key) ?? 0;
    remaining.set(key, count - 1);
    return count <= 0 || (!isSuppressible(finding) && changed.has(file));
  };
  const findings = report.findings.filter(isCaused);
  const hidden = report.findings.length - findings.length;
  const hints =
    hidden > 0 ? [...report.hints, `not shown: ${counted(hidden, 'finding')} from before ${ref}`] : report.hints;
  return buildReport({ ...report, findings, hints, counts: report.summary });
}

const needsHistory = ({ code, reason }: Finding): boolean =>
  code === 'STALE_VS_CODE' || code === 'ORPHAN_NOTE' || reason === 'inline-path-missing';
