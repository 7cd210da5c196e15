import type { Freshness } from '../checks/renders/freshness.ts';
import type { Options } from '../config/settings.ts';
import { type Context, openContext } from '../context.ts';

export type { Freshness, RenderFreshness } from '../checks/renders/freshness.ts';

export type RendersOptions = Pick<Options, 'cwd' | 'root' | 'templates'>;

async function openWithLocalRenders(options: RendersOptions): Promise<Context> {
  const { localView, withLocalRenders } = await import('../checks/renders/local.ts');
  return localView(withLocalRenders(await openContext(options)));
}

/** The folder of every render, git-ignored ones too: sorted, and from the root. */
export async function discoverRenders(options: RendersOptions = {}): Promise<string[]> {
  const { allRecords, isLog, renderDirOf } = await import('../checks/renders/discover.ts');
  return allRecords(await openWithLocalRenders(options))
    .filter(isLog)
    .map(renderDirOf);
}

/** Compares every render with its templates, as `nx-stale renders --json` does. */
export async function scanRenders(options: RendersOptions = {}): Promise<Freshness> {
  const { freshnessOf } = await import('../checks/renders/freshness.ts');
  return freshnessOf(await openWithLocalRenders(options));
}
