// VitePress: https://vitepress.dev/guide/routing, /guide/asset-handling and /guide/markdown
import picomatch from 'picomatch';
import { ancestorsOf, childOf, dirOf, isDoc, isOutside, isWithin, joinPath } from '../../base/paths.ts';
import type { Context } from '../../context/context.ts';
import type { Anchor } from '../../markdown/anchors.ts';
import type { Doc, Link } from '../../markdown/doc.ts';
import type { LinkUrl } from '../../markdown/url.ts';
import { memoized, narrowQuestion } from '../../workspace/memoized.ts';
import { manifestAt } from '../../workspace/projects.ts';
import { below, findAmong, namesFile, realFolder } from '../files.ts';
import { anchorsFrom, attributeIds, doubtAboutSlug, emojiVariants, numberer, splitAttributes } from '../headings.ts';
import { advisory, judgeMissing, unverifiable } from '../missing.ts';
import { fillPattern, followUrl, isPlainPattern, routeBelow, routeMatcher } from '../routes.ts';
import type { Destination, KnownSite, Renderer } from '../site.ts';
import { capturesInProse, sourceOf } from '../source.ts';
import { isScript, readConfig, scriptAt } from '../static/script.ts';
import {
  allKnown,
  at,
  firstUnknown,
  is,
  isAbsent,
  itemsOf,
  keysOf,
  pathOf,
  spread,
  textOf,
  textsOf,
  type Value,
} from '../static/value.ts';

export const vitepress: Renderer = {
  configs: ['**/.vitepress/config.*', '**/.vitepress/config/index.*'],
  siteAt: (context, config) =>
    /\/(?:config|index)\.\w+$/.test(config) && isScript(config) ? new VitePress(context, config) : undefined,
  validate: (context, config) => void scriptAt(context, config),
};

interface Settings {
  base: string | undefined;
  publicDir: string | undefined;
  /** From a page's path to the path that it is served at, both as routes. */
  rewrites: Map<string, string>;
  rewritten: Map<string, string>;
  isExcluded(path: string): boolean;
  /** Links that `ignoreDeadLinks` singles out, since something else serves them. */
  servedElsewhere: (string | RegExp)[];
  /** With `ignoreDeadLinks: true` the site admits that some of its links lead to what it does not build. */
  allowsDeadLinks: boolean;
  /** Whether a hook may write files of its own, such as a feed, at the end of the build. */
  writesFiles: boolean;
  hasOwnSlugs: boolean;
  unknown: string | undefined;
}

const slugify = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\p{Cc}]/gu, '')
    .replace(/[\s!-/:-@[-`{-~“”‘’]+/g, '-')
    .replace(/^-|-$/g, '')
    .replace(/^\d/, '_$&')
    .toLowerCase();

class VitePress implements KnownSite {
  readonly renderer = 'VitePress';
  readonly home: string;
  readonly folders: string[];
  readonly #context: Context;
  readonly #config: string;
  readonly #source: string;

  constructor(context: Context, config: string) {
    this.#context = context;
    this.#config = config;
    this.home = dirOf(config.replace(/(?<=\.vitepress)\/config(?:\/index)?\.\w+$/, ''));
    this.#source = realFolder(context, pathOf(at(this.#read(), 'srcDir'), this.home, '.') ?? this.home);
    this.folders = [this.#source];
  }

  #read(): Value {
    const own = readConfig(this.#context, this.#config);
    return spread([() => at(own, 'extends'), () => own]);
  }

  get #settings(): Settings {
    return this.#readSettings(this.#context);
  }

  readonly #readSettings = memoized((): Settings => {
    const config = this.#read();
    const rewrites = this.#rewritesOf(at(config, 'rewrites'));
    const ignored = itemsOf(at(config, 'ignoreDeadLinks')).filter((item) => !is(item, true));
    const servedElsewhere = allKnown(ignored.map((item) => textOf(item) ?? regExpOf(item)));
    const known = {
      srcDir: pathOf(at(config, 'srcDir'), this.home, '.'),
      rewrites,
      ignoreDeadLinks: servedElsewhere,
    };
    const excluded = textsOf(at(config, 'srcExclude'))?.filter(Boolean) ?? [];
    const hasViteDir = this.#context.workspace
      .glob('vite.config.*', this.home)
      .some((file) => sourceOf(this.#context, file).includes('publicDir'));
    return {
      base: textOf(at(config, 'base'), '/'),
      publicDir: hasViteDir ? undefined : pathOf(at(config, 'vite', 'publicDir'), this.#source, 'public'),
      rewrites: rewrites ?? new Map<string, string>(),
      rewritten: new Map([...(rewrites ?? [])].map(([from, to]) => [to, from])),
      isExcluded: picomatch(excluded, { dot: true, windows: false }),
      servedElsewhere: servedElsewhere ?? [],
      allowsDeadLinks: itemsOf(at(config, 'ignoreDeadLinks')).some((item) => is(item, true)),
      writesFiles: !isAbsent(at(config, 'buildEnd')),
      hasOwnSlugs: !isAbsent(at(config, 'markdown', 'anchor', 'slugify')),
      unknown: firstUnknown(known),
    };
  });

  #pages(): string[] {
    return this.#context.workspace.glob('**/*.md', this.#source).map((page) => `/${below(this.#source, page)}`);
  }

  #rewritesOf(value: Value): Map<string, string> | undefined {
    const rules = keysOf(value)?.map((from) => ({ from, to: textOf(at(value, from)) }));
    if (!rules?.every(({ from, to }) => to !== undefined && isPlainPattern(from))) return undefined;
    const rewrites = new Map<string, string>();
    const matchers = rules.map(({ from, to = '' }) => ({ match: routeMatcher(from), to }));
    for (const page of rules.length > 0 ? this.#pages() : []) {
      for (const { match, to } of matchers) {
        const parameters = rewrites.has(page) ? undefined : match(page);
        if (parameters) rewrites.set(page, followUrl('/', fillPattern(to, parameters)));
      }
    }
    return rewrites;
  }

  publishes(doc: string): boolean {
    const path = below(this.#source, doc);
    const isPage = path.endsWith('.md') && !/(?:^|\/)\./.test(path);
    return isPage && !this.#settings.isExcluded(path);
  }

  #servedAt(page: string): string {
    const path = `/${below(this.#source, page)}`;
    return this.#settings.rewrites.get(path) ?? path;
  }

  resolve(page: string, link: Link, { path }: LinkUrl): Destination {
    const context = this.#context;
    const { base, publicDir, rewritten, servedElsewhere, allowsDeadLinks, writesFiles, unknown } = this.#settings;
    const isRooted = path.startsWith('/');
    // VitePress adds the base to Markdown links and to assets, but not to `<a>`.
    const keepsBase = isRooted && link.element === 'a' && base !== '/';
    const inBase = link.kind === 'html' && isRooted && base ? routeBelow(base, path) : undefined;
    const route = followUrl(this.#servedAt(page), inBase ?? path);
    const stem = route.endsWith('/') ? `${route}index` : route.replace(/\.(?:md|html)$/, '');
    const pages = [`${stem}.md`, `${stem}/index.md`].map((one) => joinPath(this.#source, rewritten.get(one) ?? one));
    const asset = joinPath(isRooted ? this.#source : dirOf(page), inBase ?? path);
    const statics = publicDir === undefined ? [] : [route, `${stem}.html`, `${stem}/index.html`];
    const files = statics.map((one) => joinPath(publicDir ?? '.', one));
    const isAsset = namesFile(path) && !isDoc(path);
    const assets = isRooted ? [...files.slice(0, 1), asset] : [asset, ...files.slice(0, 1)];
    const found = findAmong(context, isAsset ? [...assets, ...pages] : [...pages, ...files]);
    if (found) return found;

    const leavesSite = !isRooted && isOutside(joinPath(dirOf(this.#servedAt(page).slice(1)), path));
    const target = (isAsset ? assets[0] : leavesSite ? asset : pages[0]) ?? asset;
    if ((keepsBase && inBase === undefined) || (leavesSite && base !== '/' && !namesFile(path))) {
      return unverifiable('it leads out of the site');
    }
    if (/^[@~]/.test(path)) return unverifiable('it may start with an alias');
    if (isNamedBy(servedElsewhere, path)) return unverifiable('ignoreDeadLinks names it', target);
    const dynamic = context.workspace.glob('**/*.paths.*', this.#source);
    const isImport = isAsset && !isRooted;
    // The build itself fails on an image that it cannot find.
    const assetMaker = writesFiles && isRooted && link.kind !== 'image' ? 'the hook buildEnd' : undefined;
    const pageMaker = !isAsset && isBuiltFromCopy(context, this.home) ? 'the script that copies the site' : undefined;
    const missing = judgeMissing(context, {
      target,
      route: isImport ? undefined : route.replace(/\.md$/, ''),
      generated: dynamic.map((file) =>
        this.#servedAt(file.replace(/\.paths\.\w+$/, '.md')).replace(/(?:index)?\.md$/, ''),
      ),
      hostFolders: [this.home, publicDir ?? this.home],
      unknown: isImport ? undefined : (unknown ?? (publicDir === undefined && isAsset ? 'publicDir' : undefined)),
      generator: isAsset ? assetMaker : pageMaker,
    });
    return allowsDeadLinks && !isAsset ? advisory(missing, 'the host') : missing;
  }

  anchorsOf(page: string, doc: Doc): Anchor[] {
    const taken = new Set<string>();
    const unique = numberer(taken, (id, slug) => `${slug}-${Number(id.slice(slug.length + 1)) + 1}`);
    const anchors = anchorsFrom(doc, (heading) => {
      const { text, id = unique(slugify(text)) } = splitAttributes(heading);
      taken.add(id);
      return [id, ...emojiVariants(text).map(slugify)];
    });
    return [...anchors, ...attributeIds(this.#context, page)];
  }

  doubtAbout(page: string, fragment: string, anchors: readonly Anchor[]): string | undefined {
    if (capturesInProse(this.#context, page, /\s((?:v-bind)?:id=)/g).length > 0) return 'the page computes ids';
    const hasOnlyTitle = anchors.every(({ heading = 0 }) => heading === 0);
    if (hasOnlyTitle && capturesInProse(this.#context, page, /^<([A-Z]\w*)/gm).length > 0)
      return "a component makes the page's sections";
    return this.#settings.hasOwnSlugs ? doubtAboutSlug(fragment, anchors) : undefined;
  }

  includesOf(page: string): string[] {
    return capturesInProse(this.#context, page, /<!--\s*@include:\s*([^\s#{>][^\n#{>]{0,500}?\.md)/g).map((path) =>
      path.startsWith('@') ? joinPath(this.#source, path.slice(1)) : joinPath(dirOf(page), path),
    );
  }

  routeOf(file: string): string | undefined {
    const { publicDir } = this.#settings;
    if (publicDir !== undefined && isWithin(file, publicDir)) return `/${below(publicDir, file)}`;
    if (!isWithin(file, this.#source)) return undefined;
    return this.#servedAt(file).replace(/(?:(?<=\/)index)?\.md$/, '');
  }
}

/** Whether a script runs VitePress in a folder that git ignores. What fills that folder may add pages. */
const isBuiltFromCopy = narrowQuestion('is built from a copy', ({ workspace }: Context, home: string): boolean =>
  ancestorsOf(childOf(home, 'package.json')).some((dir) =>
    [...JSON.stringify(manifestAt(workspace, dir).scripts ?? {}).matchAll(RUNS_IN)].some(([, folder = '']) => {
      const copy = joinPath(dir, folder);
      return !isOutside(copy) && workspace.isIgnored(copy, { directory: true });
    }),
  ),
);

const RUNS_IN = /\bvitepress (?:build|dev|serve|preview) +([\w.][\w./-]*)/g;

/** VitePress tests its rules on a link after it has rewritten it, so each spelling that it may have by then is tried. */
function isNamedBy(rules: readonly (string | RegExp)[], path: string): boolean {
  const stem = path.replace(/\.(?:md|html)$/, '');
  const spellings = [path, stem, `./${stem}`, `${stem}index`];
  return rules.some((rule) => spellings.some((one) => (rule instanceof RegExp ? one.search(rule) >= 0 : one === rule)));
}

const regExpOf = (value: Value): RegExp | undefined =>
  value.kind === 'literal' && value.value instanceof RegExp ? value.value : undefined;
