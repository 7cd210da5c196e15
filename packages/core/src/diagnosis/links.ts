import { readDoc } from '../checks/docs.ts';
import { pathFrom } from '../checks/links/files.ts';
import { destinationOf } from '../checks/links/resolve.ts';
import { groupBy } from '../collections.ts';
import type { Context } from '../context.ts';
import type { Link } from '../documents/doc.ts';
import { parseUrl } from '../documents/url.ts';
import type { Finding } from '../findings/finding.ts';
import { siteOf } from '../sites/index.ts';
import { childOf, isOutside } from '../workspace/paths.ts';
import { searchByName } from './by-name.ts';
import { type Diagnosis, type Inquiry, replacing, sourceOf } from './diagnosis.ts';
import { traceFragment } from './fragments.ts';
import { rewriteLink } from './rewrite.ts';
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

  const meant = await traceFragment(inquiry, doc, link, target);
  const withOldFragment = rewriteLink(context, doc, link, target);
  const isPathRight = withOldFragment === sourceOf(context, doc).slice(link.start, link.end);
  // A guess at the fragment must not hold back a sure repair of the path.
  const fragment = meant?.isCertain || isPathRight ? meant : undefined;
  const text = fragment ? rewriteLink(context, doc, link, target, fragment.text) : withOldFragment;
  if (text === undefined)
    return { ...found, repair: { kind: 'manual', note: `It meant ${target}, which no link from here reaches.` } };
  if (isPathRight && !fragment) return { ...found, repair: { kind: 'manual' } };
  return {
    ...found,
    evidence: found.evidence ?? fragment?.evidence,
    repair: replacing(context, doc, link, text, isCertain && fragment?.isCertain !== false),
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
  return archive && traceReference(context, archive, doc, (from) => pathsMeant(context, from, link));
}

/** The files and folders that the link could mean in a doc at this path. */
function pathsMeant(context: Context, doc: string, link: Link): string[] {
  const { target } = destinationOf(context, doc, link);
  const isInSite = siteOf(context, doc) !== undefined;
  const stems = [target ?? [], pathFrom(doc, parseUrl(link.url).path)].flat().filter((path) => !isOutside(path));
  return [...new Set(stems)].flatMap((path) => {
    const stem = path.replace(/\.html$/, '');
    const pages = [`${stem}.md`, `${stem}.mdx`];
    const indexes = isInSite ? ['index.md', 'index.mdx', 'README.md'].map((name) => childOf(stem, name)) : [];
    return [...pages, ...indexes, path];
  });
}
