// Resolves a link in a site whose rules are not modelled, by what holds in most sites.
import { ancestorsOf, dirOf, isDoc, isOutside, isWithin, joinPath, nameOf } from '../base/paths.ts';
import type { Context } from '../context/context.ts';
import { exampleAt } from './examples.ts';
import { findAmong, findFile, namesFile, withoutExtension } from './files.ts';
import type { InferredSite } from './inferred.ts';
import { advisory, englishOriginal, mayBePart, unverifiable } from './missing.ts';
import { filesServedAt, pathsFrom } from './plain-site.ts';
import { hasBaseAddress, isNumberedPage, routesEndInSlash } from './route-signs.ts';
import type { Destination } from './site.ts';

export function resolveUnmodelled(context: Context, site: InferredSite, page: string, path: string): Destination {
  const found = path.startsWith('/') ? resolveRooted(context, site, path) : resolveRelative(context, site, page, path);
  const isLoweredRoute = found.verdict === 'case-only-match' && !namesFile(path) && path === path.toLowerCase();
  return isLoweredRoute ? unverifiable('the site may lower the case of its routes', found.target) : found;
}

const staticsAt = ({ root, home }: InferredSite, path: string): string[] =>
  [home, root].flatMap((dir) =>
    ['static', 'public', 'assets', '.vuepress/public'].map((name) => joinPath(dir, name, path)),
  );

function resolveRooted(context: Context, site: InferredSite, path: string): Destination {
  const route = joinPath(path);
  const starts = [...new Set(['.', site.root, site.home])];
  const found = findAmong(context, [
    ...starts.flatMap((dir) => filesServedAt(joinPath(dir, route))),
    ...staticsAt(site, route),
  ]);
  if (found) return found;
  // A file that would lie in a folder of this tree is worth a look. Any other may lie where the site is built.
  const canTell = isDoc(route) || (namesFile(route) && !site.generator && route.lastIndexOf('/') > 0);
  const start = starts.find(
    (dir) => canTell && context.workspace.resolve(joinPath(dir, dirOf(route))).kind === 'directory',
  );
  if (start !== undefined) return advisory(findFile(context, [joinPath(start, route)]), site.renderer);
  return unverifiable(`it may be a route of ${site.renderer}`);
}

function resolveRelative(context: Context, site: InferredSite, page: string, path: string): Destination {
  const [beside = '.', ...fromPage] = pathsFrom(page, path);
  const found = findAmong(context, [beside], ['file', 'directory']) ?? findAmong(context, filesServedAt(beside));
  if (found) return found;
  const routed = findAmong(context, fromPage.flatMap(filesServedAt));
  if (routed && (site.generator || namesFile(path) || routesEndInSlash(context, site.root))) return routed;
  const fromAbove =
    nameOf(page).startsWith('index.') && !namesFile(path) ? joinPath(dirOf(dirOf(page)), path) : undefined;
  const withoutSlash = fromAbove && findAmong(context, filesServedAt(fromAbove));
  if (withoutSlash && !routesEndInSlash(context, site.root))
    return unverifiable('it works where the route of an index page has no slash', withoutSlash.target);
  const original = englishOriginal(context, filesServedAt(beside));
  if (original) return original;
  if (!site.generator && !path.startsWith('.') && !isDoc(path) && hasBaseAddress(context, site.root))
    return unverifiable('it may start at the top of the site');
  if (/^[@~$:]/.test(path)) return unverifiable('it may start with an alias');
  if (page.includes('/versioned_docs/') && (isDoc(path) || !namesFile(path)))
    return unverifiable('an old version may take the page from another');
  if (namesFile(path)) return resolveFile(context, site, page, path);
  if (isNumberedPage(context, site.root, path)) return unverifiable('the site may drop the number of a page');
  if (site.generator?.hasLabels) return unverifiable('it may be a label');
  const isInside = !isOutside(beside) && isWithin(beside, site.root);
  const example = isInside ? exampleAt(context, site.root, beside) : undefined;
  if (example) return unverifiable('the site may show this example there', example.folder);
  const [target = beside] = isInside ? filesServedAt(beside) : [];
  if (context.workspace.isIgnored(target, { directory: !isInside })) return { verdict: 'target-ignored', target };
  return { verdict: 'route-missing', target, evidence: `no page here has this route: ${target} does not exist` };
}

/** For a relative link to a file that is not beside the page. */
function resolveFile(context: Context, site: InferredSite, page: string, path: string): Destination {
  const { generator, root } = site;
  const beside = joinPath(dirOf(page), path);
  // Generators start some images at the top of the site, and VuePress calls a README `index`.
  const fromTop = joinPath('/', path);
  const atTop = isDoc(path) ? [] : [joinPath(root, fromTop), ...staticsAt(site, fromTop)];
  const found = generator && findAmong(context, [...atTop, beside.replace(/index\.md$/, 'README.md')]);
  if (found) return found;
  const missing = findFile(context, [beside]);
  if (missing.verdict !== 'target-missing') return missing;
  // A site may start a path that has no leading dot at a folder above the page, as docsify does.
  const starts = path.startsWith('.') ? [] : ancestorsOf(page).filter((dir) => isWithin(dir, root));
  const other = generator?.linksToFiles
    ? undefined
    : findAmong(
        context,
        starts.map((dir) => joinPath(dir, path)),
      );
  if (other) return unverifiable(`${site.renderer} may start it at a folder above the page`, other.target);
  // Where the ending is dropped, `tax.md` also leads to `tax.mdx` and to `tax/index.md`.
  const hasTwin = isDoc(path) && findAmong(context, filesServedAt(withoutExtension(beside))) !== undefined;
  const isProof = !mayBePart(root, page) && (generator ? generator.linksToFiles : !hasTwin);
  return isProof ? missing : advisory(missing, site.renderer);
}
