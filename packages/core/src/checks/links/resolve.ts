import type { Context } from '../../context.ts';
import type { Link } from '../../documents/doc.ts';
import { type LinkUrl, parseUrl } from '../../documents/url.ts';
import { siteOf } from '../../sites/index.ts';
import type { Destination } from '../../sites/site.ts';
import { resolveOnGitHub } from './files.ts';
import { type FragmentFault, fragmentFault } from './fragments.ts';

export type LinkVerdict = Destination | FragmentFault;

// `{NAME}`, `{{ x }}`, `${x}`, `$VAR`, `<name>`, `*`, `...` and `~/` are filled in by a tool or by the reader.
const PLACEHOLDER = /[{}<>*…]|\$[A-Z(]|%[A-Z_]+%|(?:^|\/)\.\.\.(?:\/|$)|^~/;

/** Where the path of a link in `doc` leads, whatever its fragment. */
export function destinationOf(
  context: Context,
  doc: string,
  link: Link,
  url: LinkUrl = parseUrl(link.url),
): Destination {
  if (url.path === '') return { verdict: 'resolved', target: doc };
  const destination = siteOf(context, doc)?.resolve(doc, link, url) ?? resolveOnGitHub(context, doc, url.path);
  if (destination.verdict !== 'target-missing' && destination.verdict !== 'route-missing') return destination;
  const { target } = destination;
  if (PLACEHOLDER.test(url.path)) return { verdict: 'unverifiable', target, evidence: 'it holds a placeholder' };
  if (/^[A-Z]/.test(link.element ?? '') && !siteOf(context, doc)) {
    return { verdict: 'unverifiable', target, evidence: `the component ${link.element} decides where it leads` };
  }
  return destination;
}

/** The verdict on one link of `doc`, fragment included. */
export function resolveLink(context: Context, doc: string, link: Link): LinkVerdict {
  const url = parseUrl(link.url);
  const destination = destinationOf(context, doc, link, url);
  const isFound = destination.verdict === 'resolved' || destination.verdict === 'resolved-case-insensitively';
  if (!isFound || url.fragment === undefined) return destination;
  return fragmentFault(context, doc, destination.target, url.fragment) ?? destination;
}
