import { readDoc } from '../checks/docs.ts';
import { destinationOf } from '../checks/links/resolve.ts';
import { groupBy } from '../collections.ts';
import type { Context } from '../context.ts';
import type { Link } from '../documents/doc.ts';
import type { Finding } from '../findings/finding.ts';
import { searchByName } from './by-name.ts';
import { type Diagnosis, type Inquiry, replacing, sourceOf } from './diagnosis.ts';
import { traceFragment } from './fragments.ts';
import { pathsMeant } from './meanings.ts';
import { rewriter } from './rewrite.ts';
import { causeOf, type Lead, traceReference } from './trace.ts';

export function linkAt(
  context: Context,
  { file, line, column, ref }: Pick<Finding, 'file' | 'line' | 'column' | 'ref'>,
): Link | undefined {
  const byLine = context.workspace.memo(`links by line ${file}`, () =>
    groupBy(readDoc(context, file)?.links ?? [], (link) => link.line),
  );
  return byLine.get(line ?? 0)?.find((link) => link.column === column && link.url === ref);
}

export async function diagnoseLink(inquiry: Inquiry, finding: Finding): Promise<Diagnosis | undefined> {
  const link = linkAt(inquiry.context, finding);
  const lead = link && (await findTarget(inquiry, finding.file, link));
  return link && lead && repairLink(inquiry, finding.file, link, lead);
}

/** Points the link at the lead's target, and at the heading or the lines that it meant there. */
export async function repairLink(inquiry: Inquiry, doc: string, link: Link, lead: Lead): Promise<Diagnosis> {
  const { context } = inquiry;
  const { target, isCertain } = lead;
  const found = { evidence: lead.evidence, cause: causeOf(lead) };
  if (target === undefined) return { ...found, repair: { kind: 'manual' } };

  const was = lead.was ?? { doc, target: destinationOf(context, doc, link).target ?? target };
  const rewrite = rewriter(context, link, { doc, target }, was);
  if (!rewrite)
    return { ...found, repair: { kind: 'manual', note: `It meant ${target}, which no link from here reaches.` } };
  const meant = await traceFragment(inquiry, doc, link, target);
  const isPathRight = rewrite() === sourceOf(context, doc).slice(link.start, link.end);
  // A guess at the fragment must not hold back a sure repair of the path.
  const fragment = meant?.isCertain || isPathRight ? meant : undefined;
  if (isPathRight && !fragment) return { ...found, repair: { kind: 'manual' } };
  return {
    ...found,
    evidence: found.evidence ?? fragment?.evidence,
    repair: replacing(context, doc, link, rewrite(fragment?.text), isCertain && fragment?.isCertain !== false),
  };
}

async function findTarget(inquiry: Inquiry, doc: string, link: Link): Promise<Lead | undefined> {
  const { verdict, target } = destinationOf(inquiry.context, doc, link);
  if (target === undefined) return undefined;
  if (verdict === 'resolved' || verdict === 'resolved-case-insensitively') return { target, isCertain: true };
  if (verdict === 'case-only-match')
    return { target, isCertain: inquiry.context.workspace.ignoringCase(target).length === 1 };
  const known = await traceLink(inquiry, doc, link);
  if (verdict === 'target-ignored') return known;
  const lead = await searchByName(inquiry, doc, target, known);
  // The site may have a page at that route which is not in this workspace.
  return lead && lead !== known && verdict === 'route-missing'
    ? { ...lead, isCertain: false, evidence: known?.evidence }
    : lead;
}

export async function traceLink({ context, archive }: Inquiry, doc: string, link: Link): Promise<Lead | undefined> {
  return archive && traceReference(context, archive, doc, (from) => pathsMeant(context, archive.history, from, link));
}
