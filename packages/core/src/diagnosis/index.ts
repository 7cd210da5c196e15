import type { Context } from '../context.ts';
import { Unreadable } from '../errors.ts';
import type { Finding } from '../findings/finding.ts';
import { archiveOf } from '../history/archive.ts';
import type { Diagnoser, Diagnosis, Inquiry } from './diagnosis.ts';
import { guarded } from './guard.ts';
import { diagnoseLink } from './links.ts';
import { diagnoseInlinePath, diagnoseSource, diagnoseSymlink } from './paths.ts';
import { diagnoseQuote } from './quotes.ts';
import { routeOf } from './routes.ts';

/** By code and reason, or by code. The rest have no edit to offer. */
const DIAGNOSERS: Record<string, Diagnoser> = {
  BROKEN_REF: diagnoseLink,
  'BROKEN_REF/inline-path-missing': diagnoseInlinePath,
  'BROKEN_REF/symlink-dangling': diagnoseSymlink,
  'STALE_VS_CODE/lines-moved': diagnoseLink,
  QUOTE_DRIFT: diagnoseQuote,
  'SKILL_SOURCE_DRIFT/source-missing': diagnoseSource,
};

/** Adds history's evidence and a repair to each finding. It never changes a verdict. */
export async function diagnose(context: Context, findings: readonly Finding[]): Promise<Finding[]> {
  const archive = findings.some(diagnoserOf) ? await archiveOf(context) : undefined;
  const diagnosed = await Promise.all(
    findings.map(async (finding) =>
      finding.tier === 0 ? finding : { ...finding, ...(await diagnoseOne({ context, archive }, finding)) },
    ),
  );
  archive?.memory.save();
  return diagnosed;
}

const diagnoserOf = ({ code, reason }: Finding): Diagnoser | undefined =>
  DIAGNOSERS[`${code}/${reason}`] ?? DIAGNOSERS[code];

async function diagnoseOne(inquiry: Inquiry, finding: Finding): Promise<Diagnosis> {
  try {
    const diagnosis = await diagnoserOf(finding)?.(inquiry, finding);
    if (!diagnosis) return { repair: await routeOf(inquiry.context, finding) };
    const { evidence = finding.evidence, cause = finding.cause, repair } = diagnosis;
    const isBare = repair.kind === 'manual' && repair.note === undefined;
    return {
      evidence,
      cause,
      repair: isBare ? await routeOf(inquiry.context, finding) : guarded(inquiry.context, repair),
    };
  } catch (error) {
    if (error instanceof Unreadable) return { repair: { kind: 'manual' } };
    throw error;
  }
}
