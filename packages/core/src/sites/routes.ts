// A route is the path of a URL in a site. It starts with `/`, and is not percent-encoded.
import { posix } from 'node:path';

/** Where a browser goes from the page at `from`. A trailing slash is kept. */
export function followUrl(from: string, path: string): string {
  const dir = path.startsWith('/') ? '/' : from.slice(0, from.lastIndexOf('/') + 1);
  return posix.join('/', dir, /(?:^|\/)\.\.?$/.test(path) ? `${path}/` : path);
}

export const joinRoute = (...parts: string[]): string => posix.join('/', ...parts);

export const withoutSlash = (route: string): string =>
  route.length > 1 && route.endsWith('/') ? route.slice(0, -1) : route;

/** One spelling for `/a`, `/a/`, `/a.html` and `/a/index.html`, which hosts serve alike. */
export const plainRoute = (route: string): string => withoutSlash(route.replace(/(?:(?<=\/)index)?\.html$/, ''));

/** The route without this prefix, or undefined when it does not begin with it. */
export function routeBelow(prefix: string, route: string): string | undefined {
  const start = withoutSlash(joinRoute(prefix));
  if (start === '/') return route;
  return route === start || route.startsWith(`${start}/`) ? route.slice(start.length) || '/' : undefined;
}

export type Parameters = Record<string, string | undefined>;

// `:name`, `:name*`, `:name(.*)`, `(.*)` and `*`, or the file names `[name]` and `[...name]`.
const PARAMETER = /(\/?)(?::([a-z_]\w*)([*+]|\(\.[*+]\))?|\[(\.\.\.)?([\w-]+)\]|\(\.\*\)|\*+)/gi;
const MAX_PARAMETERS = 8;

const escaped = (text: string): string =>
  text.replace(/[^\w/-]/g, (character) => (character < '\x7f' ? `\\${character}` : character));

/** False for a pattern with syntax that `routeMatcher` would take for plain text. */
export function isPlainPattern(pattern: string): boolean {
  const parameters = pattern.match(PARAMETER) ?? [];
  const wide = parameters.filter((parameter) => /[*+]|\.\.\./.test(parameter));
  return parameters.length <= MAX_PARAMETERS && wide.length <= 2 && !/[(){}?^\\]/.test(pattern.replace(PARAMETER, ''));
}

/** What the pattern's parameters stand for in a route. The first unnamed one is called `*`. */
export type RouteMatcher = (route: string) => Parameters | undefined;

export function routeMatcher(pattern: string): RouteMatcher {
  const whole = withoutSlash(joinRoute(pattern));
  const parameters = isPlainPattern(whole) ? [...whole.matchAll(PARAMETER)] : [];
  if (parameters.length === 0) return (route) => (withoutSlash(route) === whole ? {} : undefined);
  const names: string[] = [];
  let [source, end] = ['', 0];
  for (const match of parameters) {
    const [text, slash, name, repeat, rest, bracketed] = match;
    const isWide = Boolean(repeat ?? rest) || (name ?? bracketed) === undefined;
    names.push(name ?? bracketed ?? '*');
    source += escaped(whole.slice(end, match.index)) + (isWide ? `(?:${slash}(.*))?` : `${slash}([^/]+)`);
    end = match.index + text.length;
  }
  const expression = new RegExp(`^${source}${escaped(whole.slice(end))}$`, 's');
  return (route) => {
    const values = expression.exec(withoutSlash(route));
    return values ? Object.fromEntries(names.map((name, index) => [name, values[index + 1]]).reverse()) : undefined;
  };
}

/** Whether the pattern has a parameter that stands for any route at all. */
export const matchesEveryRoute = (pattern: string): boolean => routeMatcher(pattern)('/\0/\0') !== undefined;

export function fillPattern(pattern: string, parameters: Parameters): string {
  return pattern.replace(PARAMETER, (text, slash: string, name?: string, ...groups: (string | undefined)[]) => {
    const key = name ?? groups[2] ?? '*';
    return Object.hasOwn(parameters, key) ? slash + (parameters[key] ?? '') : text;
  });
}
