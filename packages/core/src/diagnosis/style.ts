// The paths by which a doc could link to a target, those most like the old link first.
import type { Site } from '../sites/site.ts';
import { dirOf, extensionOf, isDoc, nameOf, relativePath } from '../workspace/paths.ts';

const INDEX = /(?:^|\/)(?:index|readme)$/i;

export const withoutExtension = (path: string): string => path.slice(0, path.length - extensionOf(path).length);

/** `old` is the decoded path of the old link. The caller takes the first that leads to the target. */
export function* pathsInStyle(old: string, doc: string, target: string, site: Site | undefined): Generator<string> {
  const route = site?.routeOf(target);
  const page = route === undefined || !isDoc(target) ? undefined : pageOfRoute(route);
  for (const ending of endingsLike(old, target)) {
    const file = ending(isDoc(target) ? withoutExtension(target) : target);
    const routes = page === undefined ? (route === undefined ? [] : [route]) : [`/${ending(page)}`];
    const relative = [relativeLike(old, dirOf(doc), file), ...relativeRoutes(old, site?.routeOf(doc), routes)];
    if (old.startsWith('/')) yield* [...routes, ...endsOf(file).map((end) => `/${end}`)];
    else if (/^[@~]/.test(old)) yield* endsOf(file).map((end) => `${old.split('/', 1)[0]}/${end}`);
    else yield* relative;
  }
  // A link that works matters more than its style.
  yield relativeLike(old, dirOf(doc), target);
  if (route !== undefined) yield route;
}

/** `/guide/` is `guide/index`, and `/guide/a.html` is `guide/a`. */
const pageOfRoute = (route: string): string =>
  route
    .replace(/\.html$/, '')
    .replace(/\/$/, '/index')
    .slice(1);

/** Each turns a path without its extension into one that ends as the old link did. */
function endingsLike(old: string, target: string): ((stem: string) => string)[] {
  const hasSlash = old.endsWith('/');
  if (!isDoc(target)) return [(path) => (hasSlash && extensionOf(path) === '' ? `${path}/` : path), (path) => path];
  const whole = (stem: string): string => stem + target.slice(withoutExtension(target).length);
  const asFolder = (stem: string): string => stem.replace(INDEX, '');
  const [bare, slashed] = [
    (stem: string): string => stem,
    (stem: string): string => (asFolder(stem) ? `${asFolder(stem)}/` : ''),
  ];
  if (isDoc(old)) return [whole];
  if (extensionOf(old) === '.html')
    return [(stem) => `${stem}.html`, (stem) => `${asFolder(stem)}.html`, slashed, whole];
  if (hasSlash) return [slashed, bare, whole];
  return INDEX.test(old) ? [bare, slashed, whole] : [asFolder, slashed, bare, whole];
}

/** `a/b/c`, `b/c` and `c`: a root-relative link may start at any folder around the target. */
const endsOf = (path: string): string[] => path.split('/').map((_, at, segments) => segments.slice(at).join('/'));

export function relativeLike(old: string, dir: string, path: string): string {
  const slash = path.endsWith('/') || path === '' ? '/' : '';
  let relative = relativePath(dir, path);
  // A page that has the name of a folder around the doc is not that folder.
  if (!slash && !old.endsWith('.') && /^[./]+$/.test(relative) && path !== '.') {
    relative = `${relativePath(dir, dirOf(path))}/${nameOf(path)}`;
  }
  // A name with a colon would pass for a scheme.
  const wantsDot = (old.startsWith('./') || /^[^/]*:/.test(relative)) && !/^\.\.?(?:\/|$)/.test(relative);
  return `${wantsDot ? './' : ''}${relative}${slash}`;
}

/** Where a page's route is not its path, a browser goes by the route. */
function relativeRoutes(old: string, from: string | undefined, routes: readonly string[]): string[] {
  const dir = from?.slice(1, Math.max(from.lastIndexOf('/'), 1));
  return dir === undefined ? [] : routes.map((route) => relativeLike(old, dir, route.slice(1)));
}
