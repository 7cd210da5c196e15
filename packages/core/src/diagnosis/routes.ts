// The findings that no edit of a reference clears.
import type { Context } from '../context.ts';
import type { Finding, Repair } from '../findings/finding.ts';

const manual = (note: string): Repair => ({ kind: 'manual', note });
const routed = (command: string, note?: string): Repair => ({ kind: 'routed', command, ...(note && { note }) });

export async function routeOf(context: Context, finding: Finding): Promise<Repair> {
  switch (finding.code) {
    case 'RENDER_STALE':
    case 'INTEGRITY':
    case 'SOURCE_DRIFT': {
      if (finding.reason === 'modified') {
        return manual('Keep the edit if it was meant. Else restore the file from git, or regenerate it.');
      }
      const { regenerateCommandOf } = await import('../regeneration/index.ts');
      return routed(regenerateCommandOf(context, finding));
    }
    // `skills update` acts on changed sources, and a version can move without any.
    case 'SKILL_VERSION_DRIFT':
      return routed(
        'nx-stale skills sync',
        'That records the skill as reviewed, so read it first. `nx-stale skills update` takes in changes to its sources.',
      );
    case 'SKILL_SOURCE_DRIFT':
      return routed(
        'nx-stale skills update',
        'After a review by hand, `nx-stale skills sync` records the skill as current.',
      );
    case 'ORPHAN_NOTE':
      return routed('nx-stale notes sweep', 'Or link to the note from a living doc.');
    case 'STALE_VS_CODE':
      return manual('Read the named commits, then update the doc. Committing an edit to it clears this.');
    // The usual advice for these two is to run `fix`, which has nothing to offer here.
    case 'BROKEN_REF':
      return manual('Point the reference at what it means, or remove it.');
    case 'QUOTE_DRIFT':
      return manual('Point the marker at another source, or remove it.');
    default:
      return { kind: 'manual' };
  }
}
