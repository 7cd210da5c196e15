// The sites that `sites` in the config declares.
import { isDoc, isOutside, isWithin, joinPath, withSlashes } from '../base/paths.ts';
import { configOf } from '../config/settings.ts';
import type { Context } from '../context/context.ts';
import { type SiteConfig, sitesConfig } from './config.ts';
import { below, findAmong, findFile, namesFile } from './files.ts';
import { judgeMissing, unverifiable } from './missing.ts';
import { filesServedAt, pageStem, pathsFrom, plainAnchors } from './plain-site.ts';
import { fillPattern, followUrl, joinRoute, plainRoute, routeBelow, routeMatcher } from './routes.ts';
import type { Destination, KnownSite } from './site.ts';

const normal = (path: string): string => joinPath(withSlashes(path));

export function declaredSites(context: Context): KnownSite[] {
  const entries = (configOf(context.settings, sitesConfig).sites ?? [])
    .map((entry) => ({ ...entry, root: normal(entry.root), static: entry.static?.map(normal) }))
    .sort((a, b) => b.root.length - a.root.length);
  return entries.map((entry) => ({
    renderer: 'a declared site',
    home: entry.root,
    folders: [entry.root],
    ...plainAnchors(context),
    resolve: (page, _link, { path }) =>
      path.startsWith('/')
        ? resolveRooted(context, entries, entry, path)
        : resolvePaths(context, entries, pathsFrom(page, path)),
    routeOf: (file) => routeOf(entries, file),
  }));
}

/** The longest prefix wins, among those of all entries: one site's pages may link to another's. */
function resolveRooted(context: Context, entries: readonly SiteConfig[], own: SiteConfig, path: string): Destination {
  const route = followUrl('/', path);
  const matches = [own, ...entries].flatMap((entry) =>
    (entry.routePrefixes ?? []).flatMap((prefix) => {
      const rest = routeBelow(prefix, route);
      return rest === undefined ? [] : { entry, rest };
    }),
  );
  const [best] = matches.sort((a, b) => a.rest.length - b.rest.length);
  const statics = (own.static ?? []).flatMap((dir) => [route, best?.rest ?? route].map((one) => joinPath(dir, one)));
  const found = findAmong(context, statics);
  if (found) return found;
  if (!best) return unverifiable('no route prefix in `sites` covers it');
  return resolvePaths(context, entries, [joinPath(best.entry.root, best.rest)]);
}

function resolvePaths(context: Context, entries: readonly SiteConfig[], paths: readonly string[]): Destination {
  const [path = '.'] = paths;
  const candidates = paths.flatMap(filesServedAt);
  const found = findAmong(context, candidates);
  if (found) return found;
  const around = entries.filter(({ root }) => !isOutside(path) && isWithin(path, root));
  if (around.length === 0) {
    const outside = findFile(context, [path]);
    if (outside.verdict !== 'target-missing' || namesFile(path)) return outside;
    return { verdict: 'route-missing', target: path, evidence: `it leads out of the site, and ${path} does not exist` };
  }

  const routeIn = ({ root }: SiteConfig): string => joinRoute(below(root, path));
  const rewritten = around.flatMap((entry) =>
    Object.entries(entry.rewrites ?? {}).flatMap(([from, to]) => {
      const parameters = routeMatcher(from)(routeIn(entry));
      return parameters ? joinPath(entry.root, fillPattern(to, parameters)) : [];
    }),
  );
  const served = findAmong(context, rewritten.flatMap(filesServedAt), ['file', 'directory']);
  if (served) return served;
  const [target = path] = filesServedAt(rewritten[0] ?? path);
  const stems = (entry: SiteConfig): string[] => [routeIn(entry), plainRoute(pageStem(routeIn(entry)))];
  if (around.some((entry) => entry.generated?.some((pattern) => stems(entry).some(routeMatcher(pattern))))) {
    return unverifiable('`sites` says that it is generated', target);
  }
  const missing = judgeMissing(context, { target });
  const isRoute = missing.verdict === 'target-missing' && !isDoc(path) && !namesFile(path);
  return isRoute ? { ...missing, evidence: `no page has this route: ${target} does not exist` } : missing;
}

function routeOf(entries: readonly SiteConfig[], file: string): string | undefined {
  const dir = entries.flatMap((entry) => entry.static ?? []).find((one) => isWithin(file, one));
  if (dir !== undefined) return joinRoute(below(dir, file));
  const entry = entries.find(({ root, routePrefixes }) => isWithin(file, root) && routePrefixes?.length);
  return entry && joinRoute(entry.routePrefixes?.[0] ?? '', pageStem(below(entry.root, file)));
}
