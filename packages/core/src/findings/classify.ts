import type { Context } from '../context.ts';
import { sha256 } from '../workspace/hashes.ts';
import { infoOf } from './catalog.ts';
import type { Finding, Problem } from './finding.ts';

/** Gives a problem its tier, cause and key. */
export function classify({ settings }: Context, problem: Problem, project: string): Finding {
  const { code, reason, file, line, column, ref, target, evidence, diff, state, subject } = problem;
  const tiers = settings.tiers ?? {};
  const tier =
    tiers[`${code}/${reason}`] ??
    tiers[reason] ??
    tiers[code] ??
    problem.tier ??
    infoOf(code).reasons[reason]?.[0] ??
    1;
  const cause = `${reason === 'none' ? code.toLowerCase().replaceAll('_', '-') : reason}: ${subject ?? target ?? file}`;
  const key = sha256(JSON.stringify([code, reason, file, ref ?? target, state])).slice(0, 16);
  return { code, reason, tier, project, file, line, column, ref, target, evidence, diff, state, cause, key };
}
