import type { Context } from '../context.ts';
import type { Site } from './site.ts';

/** The site that this doc is a page of. */
export function siteOf(_context: Context, _doc: string): Site | undefined {
  return undefined;
}
