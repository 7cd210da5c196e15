// What holds in most sites, for those whose renderer is not known: a page's route is its path.
import { dirOf, isDoc, joinPath, nameOf } from '../base/paths.ts';
import { type Context, conventionOf } from '../context/context.ts';
import { githubAnchors } from '../markdown/anchors.ts';
import { memoized } from '../workspace/memoized.ts';
import { namesFile, withoutExtension } from './files.ts';
import { doubtAboutSlug } from './headings.ts';
import type { Site } from './site.ts';
import { capturesInProse, frontMatterOf, proseOf } from './source.ts';

const TEMPLATE = /^[ \t]*(?:\{[{%:]|import\s.*\.mdx?['"])/m;
const INDEXES = ['index.md', 'index.mdx', 'README.md', '_index.md', 'page.mdx', 'page.md'];

/** The files that may be served at the route that this path stands for. */
export function filesServedAt(path: string): string[] {
  const stem = path.replace(/(?:\/index)?\.html$/, '');
  const pages = [`${stem}.md`, `${stem}.mdx`, ...INDEXES.map((name) => joinPath(stem, name))];
  if (isDoc(path)) return [path];
  return namesFile(path) ? [path, ...pages.slice(0, 2)] : [...pages, path];
}

/** A relative link starts at the page's folder, or at the page itself where routes end in a slash. */
export function pathsFrom(page: string, path: string): string[] {
  // In Next.js a folder's `page` is served without a slash.
  if (nameOf(page).startsWith('page.')) return [dirOf(page), dirOf(dirOf(page))].map((dir) => joinPath(dir, path));
  const isIndex = INDEXES.includes(nameOf(page));
  return [dirOf(page), ...(isIndex || isDoc(path) ? [] : [withoutExtension(page)])].map((dir) => joinPath(dir, path));
}

export const pageStem = (path: string): string =>
  isDoc(path) ? withoutExtension(path).replace(/(?<=^|\/)(?:_?index|README)$/, '') : path;

export function plainAnchors(context: Context): Pick<Site, 'anchorsOf' | 'doubtAbout'> {
  return {
    anchorsOf: (_page, doc) => githubAnchors(doc, conventionOf(context, 'anchors')),
    doubtAbout: (page, fragment, anchors) =>
      doubtAboutText(context, page) ?? doubtAboutDeclared(context, page, fragment) ?? doubtAboutSlug(fragment, anchors),
  };
}

/** `## Title [#id]` in Nextra and Fumadocs, `(#id)` in a remark plugin, `:id=id` in docsify, and kramdown's `{: #id}` after any block. */
function doubtAboutDeclared(context: Context, page: string, fragment: string): string | undefined {
  const ids = capturesInProse(context, page, /(?:\[#| \(#|:id=|\{:? ?#)([^\s\])}\\]+)/g);
  return ids.includes(fragment) ? "the page declares it in its renderer's own way" : undefined;
}

const doubtAboutText = memoized((context: Context, page: string): string | undefined => {
  const prose = proseOf(context, page);
  const { ref = '' } = frontMatterOf(context, page, ['ref']);
  if (prose.trim() === '' || isDoc(ref)) return 'the site fills the page from another source';
  return TEMPLATE.test(prose) ? 'a template writes part of the page' : undefined;
});
