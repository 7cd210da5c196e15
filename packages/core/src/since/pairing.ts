// Pairs today's findings with those of the old tree. What finds no partner is new.
import { groupBy } from '../collections.ts';
import { unlessUnreadable } from '../errors.ts';
import type { Finding } from '../findings/finding.ts';
import { lineReader } from '../report/excerpt.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Changes } from './changes.ts';

interface Sighting {
  finding: Finding;
  /** From the closest likeness to the loosest. */
  identities: string[];
}

/** Those of `findings` that the old tree had too. */
export function pairedWithOld(
  workspace: Workspace,
  { before, renames }: Changes,
  findings: readonly Finding[],
  old: readonly Finding[],
): Set<Finding> {
  let unpaired = sightings(workspace, findings, new Map());
  let unclaimed = sightings(before, old, renames);
  const paired = new Set<Finding>();
  for (const level of [0, 1, 2]) {
    const partners = groupBy(unclaimed, ({ identities }) => identities[level]);
    for (const { finding, identities } of unpaired) if (partners.get(identities[level])?.pop()) paired.add(finding);
    unpaired = unpaired.filter(({ finding }) => !paired.has(finding));
    unclaimed = [...partners.values()].flat();
  }
  return paired;
}

function sightings(workspace: Workspace, findings: readonly Finding[], renames: Changes['renames']): Sighting[] {
  const lineOf = lineReader((file) => unlessUnreadable(() => workspace.text(file)));
  const today = (path: string | undefined): string | undefined => renames.get(path ?? '') ?? path;
  return findings.map((finding) => {
    const { code, reason, tier, file, ref, target, state } = finding;
    const identity = (...parts: unknown[]): string =>
      JSON.stringify([code, reason, tier, today(file), state, ...parts]);
    return {
      finding,
      identities: [
        // Of two equal links in a doc, the new one is the one on a new line.
        identity(ref ?? today(target), lineOf(finding)),
        identity(ref ?? today(target)),
        // A link that was rewritten for a move, and is broken just as it was.
        identity(today(target) ?? ref, ref?.split('#')[1]),
      ],
    };
  });
}
