// A move can lead a link astray without a finding: to another file, or to where it cannot be verified. And in a site, a
// route need not name its file. Both show when the link is resolved as it was before the move.
import { unlessUnreadable } from '../base/errors.ts';
import { isDoc } from '../base/paths.ts';
import { readDoc } from '../checks/docs.ts';
import type { Problem } from '../checks/finding.ts';
import type { Context } from '../context/context.ts';
import type { Diagnosis } from '../diagnosis/diagnosis.ts';
import type { Ends } from '../diagnosis/style.ts';
import { type Lead, movedPart } from '../diagnosis/trace.ts';
import type { KnownFinding } from '../engine/catalog.ts';
import { classify } from '../engine/classify.ts';
import { guarded } from '../engine/guard.ts';
import { applyBaseline, isIgnored } from '../engine/suppress.ts';
import { resolveOnGitHub } from '../features/links/files.ts';
import { guessesIn } from '../features/links/references/guesses.ts';
import { fileReferencesIn, referringFilesAmong, targetOfReference } from '../features/links/references/index.ts';
import type { FileReference } from '../features/links/references/reference.ts';
import { referenceAsWritten, repairReference } from '../features/links/references/repair.ts';
import { pathAsWritten, repairLink, traceLink } from '../features/links/repair/links.ts';
import { failsAsPath, targetOf } from '../features/links/repair/rewrite.ts';
import { destinationOf } from '../features/links/resolve.ts';
import { repairQuote, traceQuote } from '../features/quotes/diagnose.ts';
import { judgeQuote } from '../features/quotes/judge.ts';
import type { PastFiles } from '../history/past-files.ts';
import { describeSteps, pathMovesOf } from '../history/path-moves.ts';
import { originsOf } from '../history/renames.ts';
import { wasWrittenBefore } from '../history/written-before.ts';
import type { Link, Quote } from '../markdown/doc.ts';
import { parseUrl } from '../markdown/url.ts';
import { namesFile } from '../sites/files.ts';
import { knownSiteOf } from '../sites/known.ts';
import { type Destination, isFound } from '../sites/site.ts';
import type { Move } from './moves.ts';

interface Search {
  context: Context;
  past: PastFiles;
  /** The newest first. */
  moves: readonly Move[];
}

/** A moved file that is still named after `fix`, in a place that it could not repair for sure. */
export interface Mention {
  file: string;
  line: number;
  column: number;
  /** As it is written. */
  text: string;
  /** Where the file that it names is now. */
  movedTo: string;
}

type Stray = KnownFinding & { mention?: Mention };

/** As findings with their repairs. They never reach a report. `guessing` are the files that may hold guesses. */
export async function strayReferences(
  search: Search,
  files: readonly string[],
  guessing: readonly string[],
): Promise<Stray[]> {
  const { context, moves } = search;
  const checked = new Set(referringFilesAmong(context, files));
  const found = [...new Set([...checked, ...guessing])].flatMap((file): Promise<Stray | undefined>[] => {
    const { links = [], quotes = [] } =
      (isDoc(file) && checked.has(file) && unlessUnreadable(() => readDoc(context, file))) || {};
    const read = (): FileReference[] => [...fileReferencesIn(context, file), ...guessesIn(context, file)];
    const others = moves.length > 0 ? unlessUnreadable(read) : undefined;
    return [
      ...(others ?? []).map((reference) => strayReference(search, file, reference)),
      ...links.filter(({ url }) => !url.startsWith('#')).map((link) => strayLink(search, file, link)),
      ...quotes.map((quote) => strayQuote(search, file, quote)),
    ];
  });
  const findings = (await Promise.all(found)).filter((finding) => finding !== undefined);
  return applyBaseline(
    search.context,
    findings.filter((finding) => !isIgnored(search.context, finding)),
  ).kept;
}

async function strayLink(search: Search, file: string, link: Link): Promise<KnownFinding | undefined> {
  const { context } = search;
  const destination = destinationOf(context, file, link);
  const { verdict } = destination;
  if (verdict === 'case-only-match') return undefined;
  // This follows a link through any number of moves, so where it has an answer, that stands.
  const traced = isWorthTracing(context, file, link, destination) ? await traceLink(search, file, link) : undefined;
  const isTraced =
    traced?.target !== undefined &&
    traced.hasWorked &&
    traced.evidence !== undefined &&
    (!isFound(destination) || (traced.was !== undefined && failsAsPath(context, link, file, traced.was)));
  // The check reports this link, and its finding has the repair already.
  if (isTraced && verdict !== 'unverifiable' && !isFound(destination)) return undefined;
  const lead = isTraced ? traced : await leadFromMoves(search, file, link);
  if (!lead) return undefined;

  const reason = verdict === 'route-missing' || verdict === 'target-ignored' ? verdict : 'target-missing';
  const place = { file, line: link.line, column: link.column, ref: link.url, target: lead.was?.target, evidence: '' };
  return findingOf(context, { code: 'BROKEN_REF', reason, ...place }, await repairLink(search, file, link, lead));
}

/** Most of these name their file by a rule of their own, such as a page's id, which history alone cannot follow. */
async function strayReference(search: Search, file: string, reference: FileReference): Promise<Stray | undefined> {
  const { context, past, moves } = search;
  // The history check has the last word on inline code, since a sentence may be about the move itself.
  if (reference.isInline || targetOfReference(context, file, reference) !== undefined) return undefined;
  for (const move of moves) {
    const oldFile = originsOf(move.renames).get(file) ?? file;
    const oldTarget = unlessUnreadable(() => targetOfReference(move.before, oldFile, reference));
    const lead = await leadOfMove(search, move, file, { doc: oldFile, target: oldTarget });
    if (!lead || !(await wasWrittenBefore(context, past, referenceAsWritten(context, file, reference), move.commit)))
      continue;
    const { line, column, ref } = reference;
    const place = { file, line, column, ref, target: oldTarget, evidence: '' };
    const diagnosis = await repairReference(search, file, reference, lead);
    const mention = { file, line, column, text: ref, movedTo: lead.target };
    return { ...findingOf(context, { code: 'BROKEN_REF', reason: 'target-missing', ...place }, diagnosis), mention };
  }
  return undefined;
}

/** Where the target is now, if this move took either end of the reference elsewhere. */
async function leadOfMove(
  { context, past }: Search,
  move: Move,
  doc: string,
  { doc: oldDoc, target: oldTarget }: { doc: string; target: string | undefined },
): Promise<(Lead & { target: string; was: Ends }) | undefined> {
  if (oldTarget === undefined) return undefined;
  // No rename names a folder, so one that is gone is traced by its files.
  const isThere = context.workspace.tree.kindOf(oldTarget) !== undefined;
  const traced = isThere ? undefined : await pathMovesOf(context, past, oldTarget);
  const target = isThere ? oldTarget : (move.renames.get(oldTarget) ?? traced?.to);
  // With neither end moved, it was a site's config, or a file that now shadows the target. That may be meant.
  if (target === undefined || (isThere && doc === oldDoc)) return undefined;
  const when = describeSteps([move.commit]);
  const evidence = isThere ? `the doc moved from ${oldDoc} in ${when}` : `renamed to ${target} in ${when}`;
  const moved = isThere ? movedPart(context, oldDoc, doc) : movedPart(context, oldTarget, target);
  return { target, isCertain: traced?.twin === undefined, evidence, moved, was: { doc: oldDoc, target: oldTarget } };
}

/** The marker of a doc that moved up can climb out of the root. */
async function strayQuote(search: Search, file: string, quote: Quote): Promise<KnownFinding | undefined> {
  const { context } = search;
  const lead = judgeQuote(context, file, quote).verdict === 'unverifiable' && (await traceQuote(search, file, quote));
  if (!lead || !lead.hasWorked || lead.evidence === undefined) return undefined;
  const place = {
    file,
    line: quote.line,
    column: quote.column,
    ref: quote.ref,
    target: lead.was?.target,
    evidence: '',
  };
  const diagnosis = repairQuote(context, file, quote, lead);
  return findingOf(context, { code: 'QUOTE_DRIFT', reason: 'source-missing', ...place }, diagnosis);
}

function findingOf(context: Context, problem: Problem, diagnosis: Diagnosis): KnownFinding {
  const { evidence = '', cause, repair } = diagnosis;
  const finding = classify(context, problem);
  return { ...finding, evidence, cause: cause ?? finding.cause, repair: guarded(context, repair) };
}

function isWorthTracing(context: Context, doc: string, link: Link, destination: Destination): boolean {
  if (knownSiteOf(context, doc)) return !isFound(destination);
  const { path } = parseUrl(link.url);
  // That `/docs/a` named a file long ago says little, when it may be a route of a site whose rules are not known.
  if (destination.verdict === 'unverifiable') return !path.startsWith('/') || namesFile(path);
  return path !== '' && !isFound(resolveOnGitHub(context, doc, path));
}

async function leadFromMoves(search: Search, doc: string, link: Link): Promise<Lead | undefined> {
  const { context, past, moves } = search;
  const now = targetOf(context, doc, link);
  for (const move of moves) {
    const oldDoc = originsOf(move.renames).get(doc) ?? doc;
    const oldTarget = unlessUnreadable(() => targetOf(move.before, oldDoc, link));
    const lead = await leadOfMove(search, move, doc, { doc: oldDoc, target: oldTarget });
    if (!lead || (lead.target === now && !failsAsPath(context, link, doc, lead.was))) continue;
    if (now !== undefined && !(await isUnreviewed(search, move, doc, link))) continue;
    if (await wasWrittenBefore(context, past, pathAsWritten(context, doc, link), move.commit)) return lead;
  }
  return undefined;
}

/** A link that works is repointed only if it stood just so before the move, and no commit has touched the doc since. */
async function isUnreviewed({ context, past }: Search, move: Move, doc: string, link: Link): Promise<boolean> {
  const { history } = past;
  if (move.commit && history.commitsAfter(move.commit, doc).length > 0) return false;
  const path = originsOf(move.renames).get(doc) ?? doc;
  const commit = move.commit ? history.parentsOf(move.commit)[0] : history.head;
  const bytes = commit && (await past.bytesOf({ commit, path }));
  const old =
    bytes && unlessUnreadable(() => context.parsed.factsOf(path, bytes, knownSiteOf(move.before, path)?.dialect));
  const links = readDoc(context, doc)?.links ?? [];
  // By position, since a repaired link can read just as another one used to.
  return old?.links.length === links.length && old.links[links.indexOf(link)]?.url === link.url;
}
