// A link that no file answers is broken only when nothing else can answer it.
import { unlessUnreadable } from '../base/errors.ts';
import { childOf, dirOf, isDoc } from '../base/paths.ts';
import type { Context } from '../context/context.ts';
import { memoized } from '../workspace/memoized.ts';
import { below, namesFile, withoutExtension } from './files.ts';
import { joinRoute, matchesEveryRoute, plainRoute, routeBelow, type RouteMatcher, routeMatcher } from './routes.ts';
import { captures, sourceOf } from './source.ts';
import type { Destination } from './site.ts';

export interface Miss {
  /** The file that would answer the link. */
  target: string;
  /** Undefined for a link that the renderer looks up as a file. */
  route?: string;
  /** Patterns for the routes that the renderer makes without a file. */
  generated?: readonly string[];
  /** Where the host's redirect rules may lie, besides the root. */
  hostFolders?: readonly string[];
  /** A setting that bears on the link and that cannot be known. */
  unknown?: string;
  /** What may add pages of which nothing is known, such as "the plugin x". */
  generator?: string;
}

export const unverifiable = (evidence: string, target?: string): Destination => ({
  verdict: 'unverifiable',
  target,
  evidence,
});

/** A missing target where the site's rules do not prove that nothing else answers the link. */
export function advisory(destination: Destination, renderer: string): Destination {
  if (destination.verdict !== 'target-missing') return destination;
  const { target, evidence = `${target} does not exist` } = destination;
  return { verdict: 'route-missing', target, evidence: `${evidence}, unless ${renderer} serves it in some other way` };
}

const PART = /(?:^|\/)(?:_?(?:includes?|partials?|snippets?|fragments|shared|common)\/|_(?!index\.|sidebar\.)[^/]*$)/;

/** Whether the doc is named like a part of other pages, at whose addresses its links would start. */
export const mayBePart = (root: string, doc: string): boolean => PART.test(below(root, doc));

// Feeds, sitemaps and the like are written by the build in every renderer.
const BUILD_OUTPUT =
  /\/(?:llms[\w-]*\.txt|robots\.txt|404(?:\.html|\/)?|(?:sitemap|feed|rss|atom)[\w-]*\.(?:xml|rss|atom|json))$/;

/** A site may have thousands of redirects, and each dead link is tried against them all. */
const matchersOf = memoized((_context: Context, patterns: string): RouteMatcher[] =>
  patterns.split('\0').map(routeMatcher),
);

export function judgeMissing(context: Context, miss: Miss): Destination {
  const { workspace } = context;
  const { target, route, unknown, generator } = miss;
  if (unknown !== undefined) return unverifiable(`the site's ${unknown} cannot be known without running it`, target);
  if (route !== undefined) {
    const spellings = [...new Set([route, plainRoute(route)])];
    const matches = (patterns: readonly string[] = []): boolean =>
      patterns.length > 0 && matchersOf(context, patterns.join('\0')).some((matcher) => spellings.some(matcher));
    if (BUILD_OUTPUT.test(route) || matches(miss.generated)) {
      return unverifiable('the site makes this route when it is built', target);
    }
    const folders = new Set(['.', ...(miss.hostFolders ?? [])]);
    if ([...folders].some((dir) => matches(redirectsIn(context, dir)))) {
      return unverifiable("the site's host redirects it", target);
    }
    const written = (miss.hostFolders ?? []).flatMap((dir) => writtenByScripts(context, dir));
    if (written.some((start) => routeBelow(start, plainRoute(route)) !== undefined))
      return unverifiable("a script of the site's project writes it", target);
  }
  if (workspace.isIgnored(target)) return unverifiable('git ignores it, so the build may generate it', target);

  const isPage = route !== undefined && !namesFile(route);
  const evidence = isPage ? `no page has the route ${route}` : `${target} does not exist`;
  const mayBeFolder = isPage && isDoc(target) && workspace.isIgnored(withoutExtension(target), { directory: true });
  const maker = generator ?? (mayBeFolder ? 'a git-ignored folder' : undefined);
  if (maker === undefined) return { verdict: 'target-missing', target, evidence };
  // Generated pages mostly have a folder to themselves. Among written ones, a missing page is worth a look.
  if (workspace.resolve(dirOf(target)).kind !== 'directory') return unverifiable(`${maker} may supply it`, target);
  return { verdict: 'route-missing', target, evidence: `${evidence}, unless ${maker} supplies it` };
}

const LANGUAGE = /(?<=\/)[a-z]{2}(?:[-_][a-z]{2,4})?(?=\/)/i;

/** A script that builds one site for each language mostly fills its gaps from the `en` folder. */
export function englishOriginal({ workspace }: Context, files: readonly string[]): Destination | undefined {
  const originals = files.filter((file) => LANGUAGE.test(file)).map((file) => file.replace(LANGUAGE, 'en'));
  const original = originals.find((file) => workspace.has(file));
  return original
    ? unverifiable('the site may show the English page where there is no translation', original)
    : undefined;
}

const WRITES_TO = String.raw`\b(?:out\w*|file|dest\w*)[= ]|-o |\b(?:cp|mv) (?:-\S+ )*[^\s-]\S* `;
const INTO_OUTPUT = new RegExp(
  String.raw`(?:${WRITES_TO})(?:[\w.-]+/)*?(?:dist|build|out|public|static)(/[\w-][\w./-]*)`,
  'g',
);

/** The routes that a command adds to the site, with all below them, as `typedoc --out dist/api` does. */
const writtenByScripts = memoized((context: Context, dir: string): string[] =>
  ['package.json', 'project.json']
    .flatMap((name) => captures(sourceOf(context, childOf(dir, name)), INTO_OUTPUT))
    .map(plainRoute),
);

const REDIRECT_FILES = {
  _redirects: /^[ \t]*(\/\S*)[ \t]+\S(?!.*[ \t]404\b)/gm,
  'netlify.toml': /^[ \t]*from[ \t]*=[ \t]*["'](\/[^"'\n]*)/gm,
  'vercel.json': /"source"\s*:\s*"(\/[^"]*)"\s*,\s*"destination"/g,
};

/** A rule for every route is a page for errors, and proves nothing. */
const redirectsIn = memoized(({ workspace }: Context, dir: string): string[] =>
  Object.entries(REDIRECT_FILES)
    .flatMap(([name, rule]) => {
      const file = childOf(dir, name);
      const text = workspace.has(file) ? unlessUnreadable(() => workspace.text(file)) : undefined;
      return [...(text ?? '').matchAll(rule)].map(([, pattern = '']) => joinRoute(pattern));
    })
    .filter((pattern) => !matchesEveryRoute(pattern)),
);
