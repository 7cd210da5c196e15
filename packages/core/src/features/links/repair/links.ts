import { groupBy } from '../../../base/collections.ts';
import { isWithin, nameOf } from '../../../base/paths.ts';
import { readDoc } from '../../../checks/docs.ts';
import type { Finding } from '../../../checks/finding.ts';
import type { Context } from '../../../context/context.ts';
import { PER_PROJECT, searchByName } from '../../../diagnosis/by-name.ts';
import { type Diagnosis, type DiagnosisInput, replacing, sourceOf } from '../../../diagnosis/diagnosis.ts';
import { causeOf, type Lead, traceReference } from '../../../diagnosis/trace.ts';
import type { WrittenReference } from '../../../history/written-before.ts';
import type { Link } from '../../../markdown/doc.ts';
import { parseUrl } from '../../../markdown/url.ts';
import { siteOf } from '../../../sites/index.ts';
import { pageStem } from '../../../sites/plain-site.ts';
import { memoized } from '../../../workspace/memoized.ts';
import { isRequestTemplate } from '../files.ts';
import { isPrompt } from '../prompts.ts';
import { fromTheRoot } from '../references/from-the-root.ts';
import { destinationOf } from '../resolve.ts';
import { traceFragment } from './fragments.ts';
import { pathsMeant } from './meanings.ts';
import { rewriter } from './rewrite.ts';

export function linkAt(
  context: Context,
  { file, line, column, ref }: Pick<Finding, 'file' | 'line' | 'column' | 'ref'>,
): Link | undefined {
  return linksByLine(context, file)
    .get(line ?? 0)
    ?.find((link) => link.column === column && link.url === ref);
}

export async function diagnoseLink(input: DiagnosisInput, finding: Finding): Promise<Diagnosis | undefined> {
  const link = linkAt(input.context, finding);
  const lead = link && (await findTarget(input, finding.file, link));
  return link && lead && repairLink(input, finding.file, link, lead);
}

/** Points the link at the lead's target, and at the heading or the lines that it meant there. */
export async function repairLink(input: DiagnosisInput, doc: string, link: Link, lead: Lead): Promise<Diagnosis> {
  const { context } = input;
  const { target, isCertain } = lead;
  const found = { evidence: lead.evidence, cause: causeOf(lead) };
  if (target === undefined) return { ...found, repair: { kind: 'manual' } };
  if (isRequestTemplate(doc) && parseUrl(link.url).path !== '') {
    const note = `A link in this template starts at the address of the issue or pull request. Give the full address of ${target}.`;
    return { ...found, repair: { kind: 'manual', note } };
  }

  const was = lead.was ?? { doc, target: destinationOf(context, doc, link).target ?? target };
  const rewrite = rewriter(context, link, { doc, target }, was);
  if (!rewrite)
    return { ...found, repair: { kind: 'manual', note: `It meant ${target}, which no link from here reaches.` } };
  const meant = await traceFragment(input, doc, link, target);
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

async function findTarget(input: DiagnosisInput, doc: string, link: Link): Promise<Lead | undefined> {
  const { verdict, target } = destinationOf(input.context, doc, link);
  if (target === undefined) return undefined;
  if (verdict === 'resolved' || verdict === 'resolved-case-insensitively') return { target, isCertain: true };
  if (verdict === 'case-only-match')
    return { target, isCertain: input.context.workspace.ignoringCase(target).length === 1 };
  const known = await traceLink(input, doc, link);
  // A build may write the ignored file, and then the link works.
  if (verdict === 'target-ignored') return known && { ...known, isCertain: false };
  if (verdict === 'route-missing' && known && mayKeepRoute(input.context, doc, link, known))
    return { ...known, isCertain: false };
  // In a site, the same path may be a route that works by a rule that is not known here.
  const isUntraced =
    !known?.hasWorked && !(known?.target !== undefined && known.isCertain) && verdict === 'target-missing';
  const rooted = isUntraced ? fromTheRoot(input.context, doc, parseUrl(link.url).path) : undefined;
  if (rooted?.isCertain) return { ...rooted, isCertain: !siteOf(input.context, doc) };
  const named = await searchByName(input, doc, target, known);
  const lead = named?.isCertain && named.target !== undefined ? named : (rooted ?? named);
  // The site may have a page at that route which is not in this workspace. And a prompt's `LICENSE` may be one that
  // the agent is to write in another project.
  const isInDoubt =
    verdict === 'route-missing' ||
    (rooted?.target === nameOf(target) && PER_PROJECT.test(nameOf(target)) && isPrompt(doc));
  return lead && lead !== known && isInDoubt ? { ...lead, isCertain: false, evidence: known?.evidence } : lead;
}

/** A page whose path ends in the route, and that never moved inside the site, may be served there by a rule not known here. */
function mayKeepRoute(context: Context, doc: string, link: Link, { target, was }: Lead): boolean {
  const { path } = parseUrl(link.url);
  if (!was || !path.startsWith('/') || !pageStem(target ?? '').endsWith(path)) return false;
  return was.target === target || !siteOf(context, doc)?.folders.some((folder) => isWithin(was.target, folder));
}

export async function traceLink({ context, past }: DiagnosisInput, doc: string, link: Link): Promise<Lead | undefined> {
  return (
    past &&
    traceReference(context, past, pathAsWritten(context, doc, link), (from) =>
      pathsMeant(context, past.history, from, link),
    )
  );
}

/** With the character that opens it, and without its fragment, which may have been repaired since. */
export function pathAsWritten(context: Context, file: string, { start, end }: Link): WrittenReference {
  const source = sourceOf(context, file);
  // In a tag the path can be the end of a longer word, as in `{{ site.baseurl }}/tax/`.
  const before = /[^]?[\w/}]*$/.exec(source.slice(Math.max(start - 20, 0), start))?.[0] ?? '';
  return { file, text: before + source.slice(start, end).replace(/[?#][^]*/, '') };
}

const linksByLine = memoized((context: Context, file: string) =>
  groupBy(readDoc(context, file)?.links ?? [], (link) => link.line),
);
