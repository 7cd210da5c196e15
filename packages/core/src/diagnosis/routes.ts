// The findings that no edit of a reference clears.
import type { Context } from '../context.ts';
import type { Finding, Repair } from '../findings/finding.ts';

const routed = (command: string, note?: string): Repair => ({ kind: 'routed', command, ...(note && { note }) });

export async function routeOf(context: Context, finding: Finding): Promise<Repair> {
  switch (finding.code) {
    case 'RENDER_STALE':
    case 'INTEGRITY':
    case 'SOURCE_DRIFT': {
      if (finding.reason === 'modified') {
        return {
          kind: 'manual',
          note: 'Keep the edit if it was meant. Else restore the file from git, or regenerate it.',
        };
      }
      const { regenerateCommandOf } = await import('../regeneration/index.ts');
      return routed(regenerateCommandOf(context, finding));
    }
    case 'SKILL_VERSION_DRIFT':
    case 'SKILL_SOURCE_DRIFT':
      return routed(
        'nx-stale skills update',
        'After a review by hand, `nx-stale skills sync` records the skill as current.',
      );
    case 'ORPHAN_NOTE':
      return routed('nx-stale notes sweep', 'Or link to the note from a living doc.');
    case 'STALE_VS_CODE':
      return {
        kind: 'manual',
        note: 'Read the named commits, then update the doc. Committing an edit to it clears this.',
      };
    default:
      return { kind: 'manual' };
  }
}
