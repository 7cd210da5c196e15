// Finds, from history, where the target of a broken reference is now.
import type { Context } from '../context.ts';
import type { Archive } from '../history/archive.ts';
import { describeFate, describeSteps, type Fate, fateAfter, fateOf } from '../history/fate.ts';
import type { Commit } from '../history/history.ts';
import { type Stay, staysOf } from '../history/lineage.ts';
import { sharedEnding } from '../history/pairing.ts';
import { ancestorsOf } from '../workspace/paths.ts';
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
  /** Whether the two were ever there at the same time. */
  hasWorked?: boolean;
  /** From history alone. */
  fate?: Fate;
  /** The commits of the moves, where undefined is the working tree. */
  commits?: (Commit | undefined)[];
}

/** `pathsFrom` gives what the reference could mean in a doc at some path, the likeliest first. */
export async function traceReference(
  context: Context,
  archive: Archive,
  doc: string,
  pathsFrom: (doc: string) => readonly string[],
): Promise<Lead | undefined> {
  let weaker: Lead | undefined;
  const fromHere = pathsFrom(doc);
  const moves: (Commit | undefined)[] = [];
  for await (const stay of staysOf(context, archive, doc)) {
    const fate = await firstFate(context, archive, stay, stay.path === doc ? fromHere : pathsFrom(stay.path));
    if (fate) {
      // Where the reference means the same from both places, the doc's own move is not to blame.
      const told = fromHere.includes(fate.from)
        ? leadOf(context, fate)
        : leadOfMovedDoc(context, fate, stay.path, doc, moves);
      const lead = { ...told, was: { doc: stay.path, target: fate.from } };
      // Only a target that was there while the doc was can have been meant from this place.
      const [went] = fate.commits;
      if (stay.arrived && !(went && archive.history.includes(stay.arrived, went))) return { ...lead, hasWorked: true };
      weaker ??= lead;
    }
    moves.unshift(stay.arrived);
  }
  return weaker;
}

async function firstFate(
  context: Context,
  archive: Archive,
  { left }: Stay,
  paths: readonly string[],
): Promise<Fate | undefined> {
  const { history } = archive;
  const isInTime = (commit: Commit): boolean => !left || (commit !== left && history.includes(left, commit));
  for (const path of paths) {
    const added = history.touchesOf(path).find(({ commit, change }) => change === 'added' && isInTime(commit));
    if (added) return fateAfter(context, archive, added.commit, path);
    if (history.pathsUnder(path).length === 0) continue;
    if (context.workspace.tree.kindOf(path) !== 'directory') return fateOf(context, archive, path);
    return { from: path, to: path, commits: [], last: path };
  }
  return undefined;
}

export function leadOf(context: Context, fate: Fate): Lead {
  const { from, to, commits } = fate;
  const evidence = commits.length > 0 ? describeFate(fate) : undefined;
  const moved = to === undefined || to === from ? undefined : movedPart(context, from, to);
  return { target: to, isCertain: true, evidence, moved, fate, commits };
}

function leadOfMovedDoc(context: Context, fate: Fate, from: string, doc: string, moves: Fate['commits']): Lead {
  const lead = leadOf(context, fate);
  const also = lead.evidence === undefined ? '' : `, and ${fate.from} was ${lead.evidence}`;
  return {
    ...lead,
    evidence: `the doc moved from ${from} in ${describeSteps(moves)}${also}`,
    moved: fate.to === undefined ? undefined : movedPart(context, from, doc),
    commits: [...moves, ...fate.commits],
  };
}

/** The largest folder that went along with a file, or else the file. */
export function movedPart({ workspace }: Context, from: string, to: string): string {
  const folders = ancestorsOf(from).slice(0, sharedEnding(from, to));
  return folders.findLast((folder) => !workspace.tree.kindOf(folder)) ?? from;
}

/** All that one move broke is one job, whichever check found it. */
export const causeOf = ({ moved }: Lead): string | undefined => moved && `target-missing: ${moved}`;
