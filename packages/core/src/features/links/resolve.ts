import { dirOf, isWithin, nameOf } from '../../base/paths.ts';
import { isContributorsDoc } from '../../checks/contributors.ts';
import { readDoc } from '../../checks/docs.ts';
import type { Context } from '../../context/context.ts';
import type { Link } from '../../markdown/doc.ts';
import { type LinkUrl, parseUrl } from '../../markdown/url.ts';
import { findAmong, namesFile } from '../../sites/files.ts';
import { hostsOf } from '../../sites/hosts.ts';
import { inferredSiteOf, UNKNOWN_TAG } from '../../sites/inferred.ts';
import { knownSiteOf } from '../../sites/known.ts';
import { advisory, unverifiable } from '../../sites/missing.ts';
import { resolveInPublicFolder } from '../../sites/public-folder.ts';
import { type Destination, isFound, type KnownSite } from '../../sites/site.ts';
import { isReadme, isReadOnGitHub } from './anchors.ts';
import { pathFrom, resolveOnGitHub } from './files.ts';
import { type FragmentFault, fragmentFault } from './fragments.ts';
import { isInFormula } from './math.ts';
import { holdsPlaceholder, placeholderAnchor } from './placeholders.ts';
import { isPrompt, pathsFromElsewhere, whyOnlyShown } from './prompts.ts';

export type LinkVerdict = Destination | FragmentFault;

/** Where the path of a link in `doc` leads, whatever its fragment. */
export function destinationOf(
  context: Context,
  doc: string,
  link: Link,
  url: LinkUrl = parseUrl(link.url),
): Destination {
  return wherePlaced(context, doc, (page) => destinationFrom(context, page, link, url));
}

/** The verdict on one link of `doc`, fragment included. */
export function resolveLink(context: Context, doc: string, link: Link): LinkVerdict {
  const url = parseUrl(link.url);
  const verdict = wherePlaced(context, doc, (page) => {
    const destination = destinationFrom(context, page, link, url);
    if (!isFound(destination) || url.fragment === undefined) return destination;
    const { path: target } = context.workspace.resolve(destination.target);
    return fragmentFault(context, page, target, url.fragment) ?? destination;
  });
  const placeholder = verdict.verdict === 'anchor-missing' && placeholderAnchor(context, doc, link, url.fragment ?? '');
  if (placeholder) return unverifiable(placeholder, verdict.target);
  return isMissing(verdict) && isInFormula(context, doc, link) ? unverifiable('it stands in a formula') : verdict;
}

const isMissing = ({ verdict }: LinkVerdict): boolean => verdict === 'target-missing' || verdict === 'route-missing';

/** A link that fails where it is written may be meant for a page that includes the doc. */
function wherePlaced<Verdict extends LinkVerdict>(
  context: Context,
  doc: string,
  judge: (page: string) => Verdict,
): Verdict {
  const own = judge(doc);
  if (isFound(own)) return own;
  const isNoPage = knownSiteOf(context, doc)?.publishes?.(doc) === false;
  if (own.verdict === 'unverifiable' && !isNoPage) return own;
  const hosted = hostsOf(context, doc).map(judge);
  const best = hosted.find(isFound) ?? hosted.find(({ verdict }) => verdict === 'unverifiable');
  return best ?? (isNoPage ? hosted[0] : undefined) ?? own;
}

const TEMPLATE = /\.(?:hbs|handlebars|mustache|ejs|njk|liquid|j2|jinja|tmpl|tpl)\.mdx?$/i;

function destinationFrom(context: Context, doc: string, link: Link, url: LinkUrl): Destination {
  if (url.path === '') return { verdict: 'resolved', target: doc };
  const site = knownSiteOf(context, doc);
  const destination =
    link.kind === 'tag'
      ? (inferredSiteOf(context, doc)?.resolve(doc, link, url) ?? UNKNOWN_TAG)
      : site
        ? resolveInSite(context, site, doc, link, url)
        : resolveOutside(context, doc, link, url);
  if (!isMissing(destination)) return destination;
  const { target } = destination;
  if (holdsPlaceholder(url.path)) return unverifiable('it holds a placeholder', target);
  if (TEMPLATE.test(doc) && !isPrompt(doc))
    return unverifiable('it is a template, whose links start where it is filled in', target);
  // A site serves its llms.txt, so the links in it may be routes.
  if (nameOf(doc) === 'llms.txt' && (url.path.startsWith('/') || /(?:^|\/)(?:public|static)\//.test(doc)))
    return unverifiable('it may be a route of the site that serves this file', target);
  const { element = '' } = link;
  const components = site ? /^(?:Link|LinkCard|LinkButton)$/ : inferredSiteOf(context, doc)?.rules?.linkComponents;
  const isPlainLink = !/^[A-Z]|-/.test(element) || components?.test(element);
  return isPlainLink ? destination : unverifiable(`the component ${element} decides where it leads`, target);
}

function resolveOutside(context: Context, doc: string, link: Link, url: LinkUrl): Destination {
  const destination = resolveOnGitHub(context, doc, url.path);
  if (isFound(destination)) return destination;
  // A file's name must match, but a site may lower the case of a route.
  if (destination.verdict === 'case-only-match')
    return (namesFile(url.path) ? undefined : inferredSiteOf(context, doc)?.resolve(doc, link, url)) ?? destination;
  const elsewhere = findAmong(context, pathsFromElsewhere(context, doc, url.path), ['file', 'directory']);
  if (elsewhere && isFound(elsewhere)) return elsewhere;
  const inSite =
    inferredSiteOf(context, doc)?.resolve(doc, link, url) ??
    (isReadme(doc) || isContributorsDoc(context, doc) ? undefined : resolveInPublicFolder(context, doc, url.path)) ??
    inGatheredSite(context, doc, destination);
  const shown = isMissing(inSite) && isPrompt(doc) ? whyOnlyShown(context, doc, url.path) : undefined;
  return shown === undefined ? inSite : unverifiable(shown, inSite.target);
}

/** A site links to the source of its own pages by itself. */
const EDITED_ELSEWHERE = /^(?:custom_edit_url|editUrl): *['"]?http/m;

/** A site that gathers the docs of several repositories has folders beside the doc's own that are not here. */
function inGatheredSite(context: Context, doc: string, destination: Destination): Destination {
  const folder = dirOf(destination.target ?? '.');
  if (isWithin(folder, dirOf(doc)) || !EDITED_ELSEWHERE.test(readDoc(context, doc)?.frontMatter ?? ''))
    return destination;
  return context.workspace.resolve(folder).kind === 'missing'
    ? advisory(destination, 'a site built elsewhere')
    : destination;
}

/** A link that works on GitHub is not out of date, even where the site cannot follow it. */
function resolveInSite(context: Context, site: KnownSite, doc: string, link: Link, url: LinkUrl): Destination {
  const destination = site.resolve(doc, link, url);
  if (isFound(destination)) return destination;
  const { kind, path: target } = context.workspace.resolve(pathFrom(doc, url.path));
  // A folder does not stand in for a page that is gone, though.
  const mayBeRoute = url.path.startsWith('/') || site.folders.some((folder) => isWithin(target, folder));
  const works = kind === 'file' || (kind === 'directory' && (!mayBeRoute || isReadOnGitHub(context, doc)));
  if (works) return { verdict: 'resolved', target };
  const isForGitHub = site.publishes?.(doc) === false && !url.path.startsWith('/');
  return isForGitHub && destination.verdict !== 'unverifiable' ? resolveOnGitHub(context, doc, url.path) : destination;
}
