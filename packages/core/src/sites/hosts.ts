// A doc that a page includes, or is a symlink to, is read at that page's address.
import { groupBy } from '../base/collections.ts';
import { dirOf, isDoc, nameOf } from '../base/paths.ts';
import type { Context } from '../context/context.ts';
import { memoized, narrowQuestion } from '../workspace/memoized.ts';
import { manifestAt } from '../workspace/projects.ts';
import { generatedSitesAround, inferredSiteOf } from './inferred.ts';
import { knownSiteOf, sitesAround } from './known.ts';
import type { Site } from './site.ts';

/** The files whose text ends up in the page, at any depth. They need not exist. */
export function partsOf(site: Site, page: string): string[] {
  const parts = new Set([page]);
  for (const part of parts) for (const included of site.includesOf?.(part) ?? []) parts.add(included);
  return [...parts].slice(1);
}

/** Narrow, so that the table of all pages outlasts an edit to the prose of one. */
const partsOfPage = narrowQuestion('parts of a page', (context: Context, page: string): string[] => {
  const site = knownSiteOf(context, page) ?? inferredSiteOf(context, page);
  return site ? partsOf(site, page) : [];
});

const hostsIn = memoized((context: Context, site: Site): Map<string, { page: string }[]> => {
  const { workspace } = context;
  const pages = site.folders.flatMap((folder) => workspace.glob('**/*.md*', folder)).filter(isDoc);
  const pairs = pages.flatMap((page) =>
    [workspace.resolve(page).path, ...partsOfPage(context, page)]
      .filter((part) => part !== page)
      .map((part) => ({ part, page })),
  );
  return groupBy(pairs, ({ part }) => part);
});

/** The pages that show this doc. It reads all the pages of a site, so ask only about a link that failed. */
export const hostsOf = narrowQuestion('hosts', (context: Context, doc: string): string[] => {
  const own = knownSiteOf(context, doc);
  const sites = own ? [own] : [...sitesAround(context, doc), ...generatedSitesFor(context, doc)];
  const pages = sites.flatMap((site) => hostsIn(context, site).get(doc) ?? []).map(({ page }) => page);
  return isFrontPage(context, doc) ? [...pages, nameOf(doc)] : pages;
});

/** npm needs a package's README in its folder, so the front page of a monorepo is often a symlink to that. */
function isFrontPage({ workspace }: Context, doc: string): boolean {
  if (!/\/README[\w.-]*\.md$/.test(doc)) return false;
  const { files, exports, main, private: isPrivate } = manifestAt(workspace, dirOf(doc));
  return Boolean(files ?? exports ?? main) && !isPrivate && workspace.resolve(nameOf(doc)).path === doc;
}

function generatedSitesFor(context: Context, doc: string): Site[] {
  const own = inferredSiteOf(context, doc);
  return own?.includesOf ? [own] : generatedSitesAround(context, doc);
}
