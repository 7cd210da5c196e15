// A move can lead a link astray without a finding: to another file, or to where it cannot be verified. And in a site, a
// route need not name its file. Both show only when the link is resolved as it was before the move.
import { readDoc } from '../checks/docs.ts';
import { destinationOf } from '../checks/links/resolve.ts';
import type { Context } from '../context.ts';
import { guarded } from '../diagnosis/guard.ts';
import { repairLink, traceLink } from '../diagnosis/links.ts';
import { targetOf } from '../diagnosis/rewrite.ts';
import { type Lead, movedPart } from '../diagnosis/trace.ts';
import type { Link } from '../documents/doc.ts';
import { unlessUnreadable } from '../errors.ts';
import { classify } from '../findings/classify.ts';
import type { Finding } from '../findings/finding.ts';
import { suppress } from '../findings/suppress.ts';
import type { Archive } from '../history/archive.ts';
import { describeSteps, fateOf } from '../history/fate.ts';
import { siteOf } from '../sites/index.ts';
import { ownerOf, WORKSPACE_PROJECT } from '../workspace/projects.ts';
import { contextBefore, type Move } from './moves.ts';

interface Comparison {
  context: Context;
  archive: Archive;
  move: Move;
  before: Context;
}

interface Stray {
  doc: string;
  /** Its path before the move. */
  oldDoc: string;
  link: Link;
  oldTarget: string;
}

/** As findings with their repairs, those of the newest move first. They never reach a report. */
export async function strayLinks(
  context: Context,
  archive: Archive,
  moves: readonly Move[],
  docs: readonly string[],
): Promise<Finding[]> {
  const found = moves.flatMap((move) => {
    const comparison = { context, archive, move, before: contextBefore(context, move) };
    const origins = new Map([...move.renames].map(([from, to]) => [to, from]));
    return docs
      .flatMap((doc) => unlessUnreadable(() => suspectsIn(comparison, doc, origins.get(doc) ?? doc)) ?? [])
      .map((stray) => findingOf(comparison, stray));
  });
  return suppress(
    context,
    (await Promise.all(found)).filter((finding) => finding !== undefined),
  ).kept;
}

function suspectsIn({ context, move, before }: Comparison, doc: string, oldDoc: string): Stray[] {
  return (readDoc(context, doc)?.links ?? []).flatMap((link) => {
    const oldTarget = targetOf(before, oldDoc, link);
    if (oldTarget === undefined || (move.renames.get(oldTarget) ?? oldTarget) === targetOf(context, doc, link))
      return [];
    return [{ doc, oldDoc, link, oldTarget }];
  });
}

async function findingOf(comparison: Comparison, stray: Stray): Promise<Finding | undefined> {
  const { context, archive } = comparison;
  const { doc: file, link } = stray;
  const { verdict } = destinationOf(context, file, link);
  const isBroken = verdict === 'target-missing' || verdict === 'route-missing' || verdict === 'target-ignored';
  // Diagnosis follows a link through any number of moves, so where it has an answer, that stands.
  if (isBroken && (await traceLink(comparison, file, link))?.target !== undefined) return undefined;
  const lead = await leadOf(comparison, stray);
  const now = targetOf(context, file, link);
  if (!lead || lead.target === now || (now !== undefined && !(await isUnreviewed(comparison, stray)))) return undefined;

  const { evidence = '', cause, repair } = await repairLink({ context, archive }, file, link, lead);
  const { line, column, url: ref } = link;
  const reason = isBroken ? verdict : 'target-missing';
  const problem = { code: 'BROKEN_REF', reason, file, line, column, ref, target: stray.oldTarget, evidence } as const;
  const finding = classify(context, problem, ownerOf(context.workspace, file)?.name ?? WORKSPACE_PROJECT);
  return { ...finding, cause: cause ?? finding.cause, repair: guarded(context, repair) };
}

async function leadOf(
  { context, archive, move }: Comparison,
  { doc, oldDoc, oldTarget }: Stray,
): Promise<Lead | undefined> {
  // No rename names a folder, so one that is gone is traced by its files.
  const target =
    move.renames.get(oldTarget) ??
    (context.workspace.tree.kindOf(oldTarget) ? oldTarget : (await fateOf(context, archive, oldTarget))?.to);
  if (target === undefined) return undefined;
  const when = describeSteps([move.commit]);
  if (target !== oldTarget) {
    return {
      target,
      isCertain: true,
      evidence: `renamed to ${target} in ${when}`,
      moved: movedPart(context, oldTarget, target),
    };
  }
  // With neither end moved, it was a site's config, or a file that now shadows the target. That may be meant.
  if (doc === oldDoc) return undefined;
  return {
    target,
    isCertain: true,
    evidence: `the doc moved from ${oldDoc} in ${when}`,
    moved: movedPart(context, oldDoc, doc),
  };
}

/** A link that works is repointed only if it stood just so before the move, and no commit has touched the doc since. */
async function isUnreviewed(
  { context, archive, move, before }: Comparison,
  { doc, oldDoc, link }: Stray,
): Promise<boolean> {
  const { history } = archive;
  if (move.commit && history.commitsAfter(move.commit, doc).length > 0) return false;
  const commit = move.commit ? history.parentsOf(move.commit)[0] : history.head;
  const bytes = commit && (await archive.bytesOf({ commit, path: oldDoc }));
  const old = bytes && unlessUnreadable(() => context.library.factsOf(oldDoc, bytes, siteOf(before, oldDoc)?.dialect));
  const links = readDoc(context, doc)?.links ?? [];
  // By position, since a repaired link can read just as another one used to.
  return old?.links.length === links.length && old.links[links.indexOf(link)]?.url === link.url;
}
