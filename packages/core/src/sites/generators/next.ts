// Nextra (https://nextra.site/docs/file-conventions) and Fumadocs (https://fumadocs.dev/docs/page-conventions), which
// both serve folders of MDX files beside the routes of a Next.js app.
import { childOf, dirOf, isDoc, isWithin, joinPath, nameOf } from '../../base/paths.ts';
import { below, withoutExtension } from '../files.ts';
import { joinRoute, routeBelow, withoutSlash } from '../routes.ts';
import { captures, capturesInProse, sourceOf } from '../source.ts';
import type { Generator, Place, Rules } from './generator.ts';
import { docsIn, importsOf, LANGUAGE, orBeside, readAsUrl, type Served, staticRoute, tableOf } from './served.ts';

const inSource = (...names: string[]): string[] => names.flatMap((name) => [name, `src/${name}`]);

export const nextra: Generator = {
  name: 'Nextra',
  markers: ['next.config.*'],
  accepts: (_marker, text) => /["']nextra["']/.test(text),
  content: inSource('content', 'pages', 'app'),
  rules(place) {
    const [route = '/'] = captures(sourceOf(place.context, place.config), /contentDirBasePath:\s*["'`]([^"'`]*)/g);
    return rules(
      place,
      inSource('content').map((folder) => ({ folder: childOf(place.home, folder), route })),
    );
  },
};

export const fumadocs: Generator = {
  name: 'Fumadocs',
  markers: ['source.config.*', 'next.config.*'],
  accepts: (_marker, text) => text.includes('fumadocs'),
  content: (context, config) => [...foldersIn(sourceOf(context, config)), ...inSource('content')],
  rules(place) {
    const { context, home } = place;
    const config = sourceOf(context, place.config);
    const loaders = ['', 'src/', 'app/']
      .flatMap((dir) => ['*/source.*', 'lib/source/*.*', 'source.*'].map((name) => dir + name))
      .flatMap((glob) => context.workspace.glob(glob, home));
    const calls = [...new Set(loaders)].flatMap((file) =>
      sourceOf(context, file)
        .split(/\bloader[<(]/)
        .slice(1),
    );
    const routesIn = (text: string): string[] => captures(text, /\bbaseUrl:\s*["'`]([^"'`]*)/g);
    const routes = calls.flatMap(routesIn);
    // A loader names its collection, not its folder. Failing that they mostly have one name, or there is one of each.
    const routeOf = (folder: string, at: number): string =>
      calls.filter((call) => loadsFolder(call, config, folder)).flatMap(routesIn)[0] ??
      routes.find((route) => nameOf(route) === nameOf(folder)) ??
      routes[at] ??
      joinRoute(nameOf(folder));
    const folders = foldersIn(config);
    return rules(
      place,
      folders.map((folder, at) => ({ folder: joinPath(home, folder), route: routeOf(folder, at) })),
    );
  },
};

const foldersIn = (config: string): string[] => [
  ...new Set([...captures(config, /\bdir:\s*["'`]([^"'`]+)/g).map((dir) => joinPath(dir)), 'content/docs']),
];

/** Whether a call of `loader` takes the collection that the config defines for this folder. */
function loadsFolder(call: string, config: string, folder: string): boolean {
  const [collection] = captures(call, /\b(\w+)\.toFumadocsSource\(/g);
  const definition = config.split(/\bconst /).find((text) => text.startsWith(`${collection} =`));
  return definition !== undefined && foldersIn(definition)[0] === folder;
}

/** A folder of pages, and the route at which it is served. */
interface Mount {
  folder: string;
  route: string;
}

/** The routes that Next.js redirects or rewrites. `:name(a|b)` stands for each of its words. */
const redirectsIn = (config: string): string[] =>
  captures(config, /\bsource:\s*["'`](\/[^"'`]*)/g).flatMap((source) => {
    const [choice, words] = /:\w+\(([\w|-]+)\)/.exec(source) ?? [];
    return choice && words ? words.split('|').map((word) => source.replace(choice, word)) : [source];
  });

const APP_PAGE = /(?:^|\/)(?:page|route)\.(?:mdx?|[jt]sx?)$/;

function rules(place: Place, contents: readonly Mount[]): Rules {
  const { context, home } = place;
  const { workspace } = context;
  const folders = (name: string): string[] => inSource(name).map((one) => childOf(home, one));
  const apps = folders('app');
  const mounts = [...contents, ...[...apps, ...folders('pages')].map((folder) => ({ folder, route: '/' }))];

  /** A page's language is its top folder or the ending of its name. The route without it may serve as well. */
  const routesOf = (file: string): string[] => {
    const mount = mounts.find(({ folder }) => isWithin(file, folder));
    if (!mount) return [];
    const path = below(mount.folder, file);
    const stem = apps.includes(mount.folder) ? path.replace(APP_PAGE, '') : withoutExtension(path);
    const ending = /\.([^./]+)$/.exec(stem)?.[1] ?? '';
    const language = LANGUAGE.test(ending) && ending !== 'js' ? ending : '';
    const segments = (language ? withoutExtension(stem) : stem).split('/');
    // A folder in parentheses only groups pages, and `[lang]` is filled in for the reader.
    const kept = segments.filter((name) => !/^\(.*\)$|^\[(?:lang|locale)\]$/.test(name));
    const route = withoutSlash(joinRoute(mount.route, ...kept).replace(/\/index$/, '/'));
    return language ? [joinRoute(language, route), route] : [route];
  };

  const coded = [
    ...apps.flatMap((dir) => workspace.glob('**/*', dir)).filter((file) => APP_PAGE.test(file)),
    ...folders('pages').flatMap((dir) => workspace.glob('**/*', dir)),
  ];
  const isDynamic = (file: string): boolean => routesOf(file).some((route) => route.includes('['));
  const config = workspace
    .glob('next.config.*', home)
    .map((file) => sourceOf(context, file))
    .join('\n');
  // A page that takes every route at or above a folder of content is the one that shows that content.
  const showsContent = (pattern: string): boolean =>
    contents.some(({ route }) => routeBelow(pattern.replace(/\/\[.*/, ''), route) !== undefined);
  const patterns = coded
    .filter(isDynamic)
    .flatMap(routesOf)
    .map((route) => route.replace(/\[(\[.*\])\]/, '$1'));
  // A collection that has a folder and no page is one that the build fills.
  const unwritten = contents
    .filter(
      ({ folder, route }) =>
        route !== '/' && workspace.has(childOf(folder, 'meta.json')) && docsIn(place, folder).length === 0,
    )
    .map(({ route }) => `${route}/*`);
  const site: Served = {
    pages: tableOf(place, () => [...contents.flatMap(({ folder }) => docsIn(place, folder)), ...coded], routesOf),
    statics: [childOf(home, 'public')],
    generated: [...patterns.filter((one) => !showsContent(one)), ...redirectsIn(config), ...unwritten],
    guess(route) {
      const own = mounts.filter(({ folder }) => isWithin(folder, place.root) || isWithin(place.root, folder));
      const mount = own.find((one) => routeBelow(one.route, route) !== undefined);
      const path = joinPath(mount?.folder ?? place.root, routeBelow(mount?.route ?? '/', route) ?? route);
      return apps.includes(mount?.folder ?? '') ? `${path}/page.mdx` : `${path}.mdx`;
    },
  };

  return {
    read(page, link, path) {
      if (link.kind === 'tag') return undefined;
      const [from = '/'] = routesOf(page);
      const [, first = ''] = from.split('/');
      // The ending of a link to a page's file is dropped.
      const url = path.replace(/(?:(?<=\/)(?:index|page))?\.mdx?$/, '');
      const reading = readAsUrl(place, site, from, url, LANGUAGE.test(first) ? [first] : []);
      const asFolder = path.startsWith('/') ? [] : readAsUrl(place, site, `${from}/`, url).files;
      const [, prefix = '', ...rest] = reading.route?.split('/') ?? [];
      const untranslated = LANGUAGE.test(prefix) ? readAsUrl(place, site, '/', joinRoute(...rest)).files : [];
      const isOurs =
        coded.length > 0 || contents.some(({ route }) => routeBelow(route, reading.route ?? '') !== undefined);
      const doubt = reading.doubt ?? (isOurs ? undefined : 'it may be a route of the app around the docs');
      return orBeside({ ...reading, files: [...reading.files, ...asFolder, ...untranslated], doubt }, page, path);
    },
    routeOf: (file) => (isDoc(file) ? routesOf(file).at(-1) : staticRoute(site, file)),
    includesOf: (page) => [
      ...importsOf(place, page, home),
      ...capturesInProse(context, page, /<include>\s*([^<#\s]+\.mdx?)/g).map((path) => joinPath(dirOf(page), path)),
    ],
    linkComponents: /^(?:Link|Card|Cards\.Card)$/,
  };
}
