// Makes the repair that points a link at a target, and proves it by resolving the new link.
import { destinationOf } from '../checks/links/resolve.ts';
import type { Context } from '../context.ts';
import type { Link } from '../documents/doc.ts';
import { parseUrl } from '../documents/url.ts';
import { siteOf } from '../sites/index.ts';
import { formatOf } from '../workspace/text.ts';
import { bytesOf, sourceOf } from './diagnosis.ts';
import { encodeLike, joinWritten, spellPath, splitWritten } from './spelling.ts';
import { pathsInStyle } from './style.ts';

/** The file or folder that a link leads to. */
export function targetOf(context: Context, doc: string, link: Link): string | undefined {
  const { verdict, target } = destinationOf(context, doc, link);
  return verdict === 'resolved' || verdict === 'resolved-case-insensitively' ? target : undefined;
}

/** The text for the link's span. Undefined when no path leads there. Without `fragment`, the old one stays. */
export function rewriteLink(
  context: Context,
  doc: string,
  link: Link,
  target: string,
  fragment?: string,
): string | undefined {
  const { workspace } = context;
  if (link.start === link.end) return undefined;
  const source = sourceOf(context, doc);
  const text = source.slice(link.start, link.end);
  // In HTML a space is fine too, but not in a `srcset`: only the old link can tell.
  const old = splitWritten(text, link.kind === 'html' ? /\S \S/.test(text) : source[link.start - 1] === '<');
  const isAsciiOnly = workspace.memo(`is latin1 ${doc}`, () => formatOf(bytesOf(context, doc)).encoding === 'latin1');
  const written = fragment === undefined ? old : { ...old, fragment: encodeLike(old, fragment, isAsciiOnly) };
  const real = workspace.resolve(target).path;
  if (targetOf(context, doc, link) === real) return joinWritten(written);

  const oldPath = parseUrl(link.url).path;
  for (const path of pathsInStyle(oldPath, doc, target, siteOf(context, doc))) {
    const { verdict, target: reached } = destinationOf(context, doc, { ...link, url: encodeLike(old, path, true) });
    if (verdict === 'resolved' && reached === real) {
      return joinWritten({ ...written, path: spellPath(old, oldPath, path, isAsciiOnly) });
    }
  }
  return undefined;
}
