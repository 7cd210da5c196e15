// The paths that a broken link could have led to.
import { groupBy } from '../../../base/collections.ts';
import { isDoc, isOutside, nameOf } from '../../../base/paths.ts';
import type { Context } from '../../../context/context.ts';
import type { History } from '../../../history/history.ts';
import type { Link } from '../../../markdown/doc.ts';
import { parseUrl } from '../../../markdown/url.ts';
import { withoutExtension } from '../../../sites/files.ts';
import { hostsOf } from '../../../sites/hosts.ts';
import { generatedSiteOf, siteOf } from '../../../sites/index.ts';
import type { InferredSite } from '../../../sites/inferred.ts';
import { knownSiteOf } from '../../../sites/known.ts';
import { filesServedAt, pageStem, pathsFrom } from '../../../sites/plain-site.ts';
import { plainRoute } from '../../../sites/routes.ts';
import type { KnownSite } from '../../../sites/site.ts';
import { memoized } from '../../../workspace/memoized.ts';
import { pathFrom } from '../files.ts';
import { pathsFromElsewhere } from '../prompts.ts';
import { destinationOf } from '../resolve.ts';

/** For a doc at this path, which may be one that it has left. The likeliest come first. */
export const pathsMeant = (context: Context, history: History, doc: string, link: Link): string[] =>
  inside([doc, ...hostsOf(context, doc)].flatMap((page) => pathsMeantAt(context, history, page, link)));

function pathsMeantAt(context: Context, history: History, doc: string, link: Link): string[] {
  const { path } = parseUrl(link.url);
  const { target } = destinationOf(context, doc, link);
  const plain = pathFrom(doc, path);
  const onGitHub = [plain, `${plain}.md`, `${plain}.mdx`, ...pathsFromElsewhere(context, doc, path)];
  if (!siteOf(context, doc)) return inside([target, ...onGitHub]);
  const generated = generatedSiteOf(context, doc, link);
  if (generated) return inside(pathsByRules(context, history, generated, doc, link));

  // For a route, the target is only a guess at the page's file.
  const guess = target !== undefined && isDoc(target) && !isDoc(path) ? withoutExtension(target) : undefined;
  const routes = [guess ?? [], path.startsWith('/') ? [] : pathsFrom(doc, path)].flat();
  const numbered =
    guess === undefined
      ? []
      : numberedPages(context, history, knownSiteOf(context, doc)).get(withoutNumbers(`${guess}.md`));
  // As in the check, a site whose rules are not known comes second to GitHub.
  const first = knownSiteOf(context, doc) ? [target] : [...onGitHub.filter(isDoc), target];
  return inside([...first, ...routes.flatMap(filesServedAt), ...onGitHub, ...(numbered ?? [])]);
}

function pathsByRules(context: Context, history: History, site: InferredSite, doc: string, link: Link): string[] {
  const { path } = parseUrl(link.url);
  const reading = site.rules?.read(doc, link, path);
  if (!reading) return [];
  const { byRoute, byName } = pastPages(context, history, site);
  const routes = [site.routeOf(reading.target), reading.route].flatMap((route) => (route ? plainRoute(route) : []));
  const routed = reading.route === undefined ? [] : routes.flatMap((route) => byRoute.get(route) ?? []);
  const plain = pathFrom(doc, path);
  // A route means a page before it means the folder of that page.
  const files = [...reading.files.filter(isDoc), ...routed, ...reading.files, reading.target];
  if (link.kind !== 'tag') return [...files, plain, `${plain}.md`, `${plain}.mdx`];
  // A tag can name a page without its folder.
  const named = path.includes('/') || reading.route ? [] : (byName.get(pageName(path)) ?? []);
  return [...files, ...(named.length === 1 ? named : [])];
}

const pageName = (path: string): string => nameOf(pageStem(path).replace(/\/$/, ''));

/** The pages that a site once had. Their routes are those of their paths, since their front matter is gone. */
const pastPages = memoized((context: Context, history: History, site: InferredSite) => {
  const pages = history.pathsIn(site.root).filter((path) => isDoc(path) && !context.workspace.has(path));
  return { byRoute: groupBy(pages, (page) => plainRoute(site.routeOf(page) ?? '')), byName: groupBy(pages, pageName) };
});

const inside = (paths: readonly (string | undefined)[]): string[] =>
  [...new Set(paths)].filter((path) => path !== undefined).filter((path) => !isOutside(path));

/** A number that orders a page in the sidebar, as in `01-intro.md`, is not part of its route. */
const withoutNumbers = (page: string): string => pageStem(page).replace(/(?<=^|\/)\d+\s*[-_.]+\s*|\/$/g, '');

/** The pages that the doc's site once had, by their paths without such numbers. */
const numberedPages = memoized(
  (context: Context, history: History, site: KnownSite | undefined): Map<string, string[]> => {
    const pages = (site?.folders ?? [])
      .flatMap((folder) => history.pathsIn(folder))
      .filter((path) => isDoc(path) && /\/\d/.test(path));
    return groupBy(
      pages.filter((path) => !context.workspace.has(path)),
      withoutNumbers,
    );
  },
);
