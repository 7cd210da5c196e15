// Finds, from history, where the target of a broken reference is now.
import { ancestorsOf } from '../base/paths.ts';
import type { Context } from '../context/context.ts';
import type { Commit } from '../history/history.ts';
import { type Stay, staysOf } from '../history/lineage.ts';
import { sharedEnding } from '../history/pairing.ts';
import type { PastFiles } from '../history/past-files.ts';
import {
  describePathMoves,
  describeSteps,
  type PathMoves,
  pathMovesAfter,
  pathMovesOf,
} from '../history/path-moves.ts';
import { wasWrittenBefore, type WrittenReference } from '../history/written-before.ts';
import type { Diagnosis, DiagnosisInput } from './diagnosis.ts';
import type { Ends } from './style.ts';

/** What is known of a missing target. */
export interface Lead {
  /** The file or folder to point at. Undefined when there is none. */
  target: string | undefined;
  /** Whether the repair is safe. */
  isCertain: boolean;
  evidence?: string;
  /** The path whose move is the one job behind this finding and others. */
  moved?: string;
  /** The doc and the target that the reference used to join. */
  was?: Ends;
  /** Whether the reference was there while it led to the target. */
  hasWorked?: boolean;
  /** From history alone. */
  pathMoves?: PathMoves;
  /** The commits of the moves, where undefined is the working tree. */
  commits?: (Commit | undefined)[];
}

/** `pathsFrom` gives what the reference could mean in a doc at some path, the likeliest first. */
export async function traceReference(
  context: Context,
  past: PastFiles,
  reference: WrittenReference,
  pathsFrom: (doc: string) => readonly string[],
): Promise<Lead | undefined> {
  const { history } = past;
  const doc = reference.file;
  let weaker: Lead | undefined;
  const fromHere = pathsFrom(doc);
  const moves: (Commit | undefined)[] = [];
  for await (const stay of staysOf(context, past, doc)) {
    const pathMoves = await firstPathMoves(context, past, stay, stay.path === doc ? fromHere : pathsFrom(stay.path));
    if (pathMoves) {
      // Where the reference means the same from both places, the doc's own move is not to blame.
      const told = fromHere.includes(pathMoves.from)
        ? leadOf(context, pathMoves)
        : leadOfMovedDoc(context, pathMoves, stay.path, doc, moves);
      const lead = { ...told, was: { doc: stay.path, target: pathMoves.from } };
      // Only a target that was there while the doc was can have been meant from this place.
      const [went] = pathMoves.commits;
      const haveMet = stay.arrived && !(went && history.includes(stay.arrived, went));
      const broke = went && (!stay.left || history.includes(stay.left, went)) ? went : stay.left;
      if (haveMet && (await wasWrittenBefore(context, past, reference, broke))) return { ...lead, hasWorked: true };
      weaker ??= broke ? asGuess(lead) : lead;
    }
    moves.unshift(stay.arrived);
  }
  return weaker;
}

/** A move that the reference is not known to be older than. The reference may mean quite another file. */
function asGuess(lead: Lead): Lead {
  const { target, evidence } = lead;
  if (target === undefined) return lead;
  const doubt = evidence && `${evidence}, but the reference is not known to have worked before`;
  return { ...lead, isCertain: false, evidence: doubt, moved: undefined };
}

/** For a lead from `tracePath`, which looks at the path alone. */
export async function weighedAgainst(
  { context, past }: DiagnosisInput,
  reference: WrittenReference,
  lead: Lead,
): Promise<Lead> {
  return past && !(await wasWrittenBefore(context, past, reference, lead.commits?.[0])) ? asGuess(lead) : lead;
}

async function firstPathMoves(
  context: Context,
  past: PastFiles,
  { left }: Stay,
  paths: readonly string[],
): Promise<PathMoves | undefined> {
  const { history } = past;
  const isInTime = (commit: Commit): boolean => !left || (commit !== left && history.includes(left, commit));
  for (const path of paths) {
    const added = history.touchesOf(path).find(({ commit, change }) => change === 'added' && isInTime(commit));
    if (added) return pathMovesAfter(context, past, added.commit, path);
    if (history.pathsUnder(path).length === 0) continue;
    if (context.workspace.tree.kindOf(path) !== 'directory') return pathMovesOf(context, past, path);
    return { from: path, to: path, commits: [], last: path };
  }
  return undefined;
}

export function leadOf(context: Context, pathMoves: PathMoves): Lead {
  const { from, to, commits, twin } = pathMoves;
  const evidence = commits.length > 0 ? describePathMoves(pathMoves) : undefined;
  const moved = to === undefined || to === from ? undefined : movedPart(context, from, to);
  return { target: to, isCertain: twin === undefined, evidence, moved, pathMoves, commits };
}

function leadOfMovedDoc(
  context: Context,
  pathMoves: PathMoves,
  from: string,
  doc: string,
  moves: PathMoves['commits'],
): Lead {
  const lead = leadOf(context, pathMoves);
  const also = lead.evidence === undefined ? '' : `, and ${pathMoves.from} was ${lead.evidence}`;
  return {
    ...lead,
    evidence: `the doc moved from ${from} in ${describeSteps(moves)}${also}`,
    moved: pathMoves.to === undefined ? undefined : movedPart(context, from, doc),
    commits: [...moves, ...pathMoves.commits],
  };
}

/** The largest folder that went along with a file, or else the file. */
export function movedPart({ workspace }: Context, from: string, to: string): string {
  const folders = ancestorsOf(from).slice(0, sharedEnding(from, to));
  return folders.findLast((folder) => !workspace.tree.kindOf(folder)) ?? from;
}

/** All that one move broke is one job, whichever check found it. */
export const causeOf = ({ moved }: Lead): string | undefined => moved && `target-missing: ${moved}`;

/** Undefined when git never tracked the path. */
export async function tracePath(
  { context, past }: DiagnosisInput,
  path: string | undefined,
): Promise<Lead | undefined> {
  const pathMoves = past && path !== undefined ? await pathMovesOf(context, past, path) : undefined;
  return pathMoves && leadOf(context, pathMoves);
}

/** What history says, where there is no edit to offer. */
export const withoutEdit = (lead: Lead, note?: string): Diagnosis => ({
  evidence: lead.evidence,
  cause: causeOf(lead),
  repair: { kind: 'manual', ...(note && { note }) },
});
