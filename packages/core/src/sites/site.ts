import type { Anchor } from '../documents/anchors.ts';
import type { Dialect, Doc, Link } from '../documents/doc.ts';
import type { LinkUrl } from '../documents/url.ts';

/** Where the path of a link leads. Its fragment is judged afterwards. */
export type Destination =
  | { verdict: 'resolved' | 'resolved-case-insensitively'; target: string }
  | { verdict: 'target-missing' | 'case-only-match' | 'target-ignored' | 'route-missing'; target: string }
  | { verdict: 'unverifiable'; target?: string; evidence: string };

/** One docs site, with its renderer's rules. */
export interface Site {
  /** Names it in evidence, such as "VitePress". */
  renderer: string;
  dialect?: Dialect;
  resolve(page: string, link: Link, url: LinkUrl): Destination;
  /** Undefined when they cannot be known without running the site. */
  anchorsOf(page: string, doc: Doc): Anchor[] | undefined;
  /** The root-relative URL of a page or a static file, as a link in this site would write it. */
  routeOf(file: string): string | undefined;
}
