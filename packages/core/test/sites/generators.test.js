// A small site of each generator whose rules are modelled, with links as its own manual writes them.
import { describe, expect, test } from 'vitest';
import { json, lines, repository, verdicts } from '../../../../tools/testing/repository.js';
import { fix } from '../../src/api/index.ts';
import { PROSE } from '../repair/support.js';
import { checkLinks, expectLinks } from './support.js';

const ZOLA = { 'config.toml': 'base_url = "https://shop.example"\n' };
const GATHERED = { 'docs/a.md': '---\ncustom_edit_url: https://example.invalid/a.md\n---\n' };
const APP = { 'www/public/img/a.png': '' };
const HUGO = { 'hugo.toml': 'baseURL = "https://shop.example/"\n' };
const JEKYLL = { 'docs/_config.yml': lines('permalink: pretty', 'collections:', '  guides:', '    output: true') };
const MDBOOK = { 'book.toml': '[book]\nsrc = "text"\n' };
const docsify = (settings) => ({ 'docs/index.html': `<script>window.$docsify = { ${settings} };</script>\n` });
const NEXTRA = { 'next.config.mjs': "import nextra from 'nextra';\nexport default nextra({})({});\n" };
const NEXTRA_CONTENT = {
  'next.config.mjs': "import nextra from 'nextra';\nexport default nextra({ contentDirBasePath: '/docs' })({});\n",
  'app/docs/[[...mdxPath]]/page.jsx': '',
};
const FUMADOCS = {
  'source.config.ts': "import { defineDocs } from 'fumadocs-mdx/config';\nexport const docs = defineDocs({});\n",
  'lib/source.ts': "export const source = loader({ baseUrl: '/manual' });\n",
  'app/manual/[[...slug]]/page.tsx': '',
};
const MINTLIFY = {
  'docs/docs.json': json({ navigation: {}, redirects: [{ source: '/old/:slug*', destination: '/' }] }),
};
const RSPRESS = { 'rspress.config.ts': "export default { root: 'pages', lang: 'en' };\n" };
const GITBOOK = { '.gitbook.yaml': 'root: ./docs/\n' };
const STORYBOOK = {
  '.storybook/main.js': "export default { stories: ['../src/**/*.mdx', '../src/**/*.stories.js'] };",
};

const link = (url) => (/^[[<{]/.test(url) ? url : `[a](${url})`);

// Each case is a site, the page with the links, the move, and each link before and after it, with its finding's tier.
describe.each([
  [
    'Zola',
    ZOLA,
    'content/blog/start.md',
    ['content/docs/tax.md', 'content/learn/vat.md'],
    [
      ['@/docs/tax.md', '@/learn/vat.md', 1],
      ['@/docs/tax.md#setup', '@/learn/vat.md#setup', 2],
      ['/docs/tax/', '/learn/vat/', 2],
      ['../../docs/tax/', '../../learn/vat/', 2],
    ],
  ],
  [
    'Zola, a dated post',
    ZOLA,
    'content/_index.md',
    ['content/blog/2024-01-02-tax.md', 'content/blog/2024-01-02-vat.md'],
    [['/blog/tax/', '/blog/vat/', 2]],
  ],
  [
    'Hugo',
    HUGO,
    'content/blog/start.md',
    ['content/docs/tax/index.md', 'content/docs/vat/index.md'],
    [
      ['[a]({{< ref "/docs/tax" >}})', '[a]({{< ref "/docs/vat" >}})', 1],
      ['[a]({{% relref "../docs/tax/index.md" %}})', '[a]({{% relref "../docs/vat/index.md" %}})', 1],
      ['[a]({{< ref "tax" >}})', '[a]({{< ref "docs/vat" >}})', 1],
      ['/docs/tax/#setup', '/docs/vat/#setup', 2],
      ['../docs/tax/index.md', '../docs/vat/index.md', 1],
    ],
  ],
  [
    'Jekyll',
    JEKYLL,
    'docs/start.md',
    ['docs/_guides/tax.md', 'docs/_guides/vat.md'],
    [
      ['[a]({% link _guides/tax.md %})', '[a]({% link _guides/vat.md %})', 1],
      ["[a]({{ '/guides/tax/' | relative_url }})", "[a]({{ '/guides/vat/' | relative_url }})", 2],
      ['[a]({{ site.baseurl }}/guides/tax/)', '[a]({{ site.baseurl }}/guides/vat/)', 2],
      ['/guides/tax/', '/guides/vat/', 2],
      ['_guides/tax.md', '_guides/vat.md', 1],
    ],
  ],
  [
    'Jekyll, a post',
    JEKYLL,
    'docs/start.md',
    ['docs/_posts/2024-01-02-tax.markdown', 'docs/_posts/2024-01-02-vat.markdown'],
    [
      ['[a]({% post_url 2024-01-02-tax %})', '[a]({% post_url 2024-01-02-vat %})', 1],
      ['/2024/01/02/tax/', '/2024/01/02/vat/', 2],
    ],
  ],
  [
    'mdBook',
    MDBOOK,
    'text/start.md',
    ['text/tax/README.md', 'text/vat/README.md'],
    [
      ['tax/README.md', 'vat/README.md', 1],
      ['tax/index.md', 'vat/index.md', 1],
    ],
  ],
  [
    'mdBook, by route',
    MDBOOK,
    'text/start.md',
    ['text/money/tax.md', 'text/vat.md'],
    [['money/tax.html', 'vat.html', 2]],
  ],
  [
    'mdBook, in an included file',
    { ...MDBOOK, 'text/pay.md': '{{#include parts/more.md}}\n' },
    'text/parts/more.md',
    ['text/money/tax.md', 'text/money/vat.md'],
    [['money/tax.md', 'money/vat.md', 1]],
  ],
  [
    'docsify',
    docsify(''),
    'docs/guide/pay.md',
    ['docs/guide/tax.md', 'docs/guide/vat.md'],
    [
      ['guide/tax.md', 'guide/vat.md', 1],
      ['/guide/tax', '/guide/vat', 1],
      ['guide/tax?id=setup', 'guide/vat?id=setup', 1],
      ['tax.md', 'vat.md', 1],
    ],
  ],
  [
    'docsify, with relativePath',
    docsify('relativePath: true'),
    'docs/guide/pay.md',
    ['docs/guide/tax.md', 'docs/vat.md'],
    [
      ['tax.md', '../vat.md', 1],
      ['/guide/tax.md', '/vat.md', 1],
    ],
  ],
  [
    'Nextra, in the app folder',
    NEXTRA,
    'app/docs/page.mdx',
    ['app/docs/tax/page.mdx', 'app/docs/vat/page.mdx'],
    [
      ['/docs/tax', '/docs/vat', 2],
      ['/docs/tax.mdx', '/docs/vat.mdx', 2],
      ['<Cards.Card href="/docs/tax" />', '<Cards.Card href="/docs/vat" />', 2],
    ],
  ],
  [
    'Nextra, in the content folder',
    NEXTRA_CONTENT,
    'content/start.mdx',
    ['content/tax.mdx', 'content/money/vat.mdx'],
    [
      ['/docs/tax', '/docs/money/vat', 2],
      ['./tax', './money/vat', 2],
      ['./tax.mdx', './money/vat.mdx', 1],
    ],
  ],
  [
    'Fumadocs',
    FUMADOCS,
    'content/docs/start.mdx',
    ['content/docs/(money)/tax.mdx', 'content/docs/(money)/vat.mdx'],
    [
      ['/manual/tax', '/manual/vat', 2],
      ['<Card href="/manual/tax#setup" />', '<Card href="/manual/vat#setup" />', 2],
      ['./(money)/tax.mdx', './(money)/vat.mdx', 1],
    ],
  ],
  [
    'Mintlify',
    MINTLIFY,
    'docs/guide/start.mdx',
    ['docs/money/tax.mdx', 'docs/learn/vat.mdx'],
    [
      ['/money/tax', '/learn/vat', 2],
      ['<Card href="/money/tax" />', '<Card href="/learn/vat" />', 2],
      ['../money/tax', '../learn/vat', 2],
    ],
  ],
  [
    'Rspress',
    RSPRESS,
    'pages/en/start.mdx',
    ['pages/en/guide/tax.mdx', 'pages/en/guide/vat.mdx'],
    [
      ['/guide/tax', '/guide/vat', 2],
      ['/guide/tax.html', '/guide/vat.html', 2],
      ['/guide/tax.mdx', '/guide/vat.mdx', 2],
      ['./guide/tax.mdx', './guide/vat.mdx', 1],
    ],
  ],
  [
    'GitBook',
    GITBOOK,
    'docs/start.md',
    ['docs/money/tax.md', 'docs/money/vat.md'],
    [
      ['money/tax.md', 'money/vat.md', 1],
      ['{% content-ref url="money/tax.md" %}', '{% content-ref url="money/vat.md" %}', 1],
      ['/money/tax.md', '/money/vat.md', 2],
    ],
  ],
  [
    'Storybook',
    STORYBOOK,
    'src/Start.mdx',
    ['src/money/Tax.mdx', 'src/money/Vat.mdx'],
    [
      ['?path=/docs/money-tax--docs', '?path=/docs/money-vat--docs', 2],
      ['./?path=/docs/money-tax--docs#setup', './?path=/docs/money-vat--docs#setup', 2],
    ],
  ],
])('%s', (_, site, page, [from, to], links) => {
  const pageWith = (column) => links.map((row) => `${link(row[column])}\n\n`).join('');

  test('passes its links, and reports and repairs them after a rename', async () => {
    const repo = repository({ ...site, [page]: pageWith(0), [from]: PROSE });
    expect((await checkLinks(repo)).summary).toMatchObject({ findings: 0, unverifiable: 0 });
    repo.commit({ [from]: null, [to]: PROSE });
    const { findings } = await checkLinks(repo, { diagnose: false });
    const tiers = findings.toSorted((a, b) => a.line - b.line).map(({ line, tier }) => [line, tier]);
    expect(tiers).toEqual(links.map(([, , tier], at) => [2 * at + 1, tier]));
    const { report } = await fix({ root: repo.root, yes: true, only: ['links'] });
    expect(repo.read(page)).toBe(pageWith(1));
    expect(report.summary).toMatchObject({ findings: 0, unverifiable: 0 });
  });
});

test('a docsify page that moves keeps its links, which start at the top', async () => {
  const text = `[a](guide/tax.md)\n\n${PROSE}`;
  const repo = repository({ ...docsify(''), 'docs/pay.md': text, 'docs/guide/tax.md': 'Tax.\n' });
  repo.write({ 'docs/pay.md': null, 'docs/guide/pay.md': text });
  await fix({ root: repo.root, yes: true });
  expect(repo.read('docs/guide/pay.md')).toBe(text);
});

test.each([
  ['Zola', ZOLA, 'content'],
  ['an Eleventy site', { '.eleventy.js': '' }, 'src'],
  ['a site built elsewhere', { 'docs/b.md': '[a](./a)\n' }, 'docs'],
])('in %s, a file of the same name is only a suggestion', async (_, site, dir) => {
  const repo = repository({ ...site, [`${dir}/a.md`]: '[a](./old/tax.md)\n', [`${dir}/new/tax.md`]: PROSE });
  const { findings } = await checkLinks(repo, { git: true });
  expect(findings.map(({ repair }) => repair.kind)).toEqual(['suggested']);
});

test('Zola takes routes from front matter, languages and taxonomies', () =>
  expectLinks(
    {
      'zola.toml': lines('base_url = "https://a.example/shop"', 'taxonomies = [{ name = "tags" }]', '[languages.fr]'),
      'content/tax.md': lines('+++', 'slug = "vat"', 'aliases = ["old/tax"]', '+++'),
      'content/tax.fr.md': '',
      'content/pay/card.png': '\0',
    },
    {
      'content/pay/index.md': [
        ['/shop/vat/', 'resolved content/tax.md'],
        ['/shop/old/tax', 'resolved content/tax.md'],
        ['/shop/fr/tax/', 'resolved content/tax.fr.md'],
        ['/shop/tax/', 'route-missing content/tax.md'],
        ['/shop/tags/money/', 'unverifiable'],
        ['/other/', 'unverifiable'],
        ['![a](gone.png)', 'target-missing content/pay/gone.png'],
        ['![a](../theme/logo.png)', 'route-missing content/theme/logo.png'],
      ],
    },
  ));

test('Hugo takes routes from front matter and from the folder of each language', () =>
  expectLinks(
    {
      'config/_default/hugo.yaml': 'baseURL: /\n',
      'config/_default/languages.toml': lines('[en]', 'contentDir = "content/en"', '[de]', 'contentDir = "content/de"'),
      'content/en/docs/Tax.md': lines('---', 'aliases: [/old/]', '---'),
      'content/de/docs/steuer.md': '',
      'assets/a.png': '\0',
    },
    {
      'content/en/start.md': [
        ['/docs/tax/', 'resolved content/en/docs/Tax.md'],
        ['/docs/TAX/', 'resolved content/en/docs/Tax.md'],
        ['/old/', 'resolved content/en/docs/Tax.md'],
        ['/de/docs/steuer/', 'resolved content/de/docs/steuer.md'],
        ['![a](a.png)', 'resolved assets/a.png'],
        ['/docs/', 'unverifiable'],
        ['/tags/money/', 'unverifiable'],
        ['[a]({{< ref "/docs" >}})', 'unverifiable'],
        ['[a]({% link a.md %})', 'unverifiable'],
        ['[a]({{</* ref "gone" */>}}) `{{< ref "gone" >}}` <!-- {{< ref "gone" >}} -->', ''],
      ],
    },
  ));

test.each([
  ['a docsify alias', docsify("alias: { '/a': 'https://a.example/a.md' }"), 'docs/b/c.md', 'a.md', 'unverifiable'],
  [
    'a docsify sidebar in a folder',
    { 'docs/_sidebar.md': '', 'docs/b/_sidebar.md': '', 'docs/a.md': '' },
    'docs/b/c.md',
    'a.md',
    'resolved docs/a.md',
  ],
  ['a link that docsify leaves alone', docsify(''), 'docs/a.md', "[a](/demo ':ignore')", 'route-missing docs/demo.md'],
  [
    'a page of Hugo by its name',
    { ...HUGO, 'content/b/My Tax.md': '' },
    'content/a.md',
    '[a]({{< ref "my-tax" >}})',
    'resolved content/b/My Tax.md',
  ],
  ['a term of Hugo', HUGO, 'content/a.md', '[a]({{< ref "/tags/tax" >}})', 'unverifiable'],
  [
    'an asset of Hexo',
    { '_config.yml': 'post_asset_folder: true' },
    'source/a.md',
    '![a](a.png)',
    'route-missing source/a.png',
  ],
  [
    'a chapter that a preprocessor may add',
    { 'book.toml': '[preprocessor.api]' },
    'src/a.md',
    'api.md',
    'route-missing src/api.md',
  ],
  ['a page outside the stories', STORYBOOK, 'notes/a.mdx', 'gone.mdx', 'target-missing notes/gone.mdx'],
  ['a route of docsify', docsify(''), 'docs/README.md', '#/guide', 'unverifiable'],
  [
    'a page that is no docsify site',
    { 'docs/index.html': '<p>', 'docs/a.md': '' },
    'docs/b/c.md',
    'a.md',
    'target-missing docs/b/a.md',
  ],
  [
    'a README that a book includes',
    { ...MDBOOK, 'text/a.md': '{{#include ../README.md}}', 'text/b.md': '' },
    'README.md',
    'b.md',
    'resolved text/b.md',
  ],
  ['a book beside another', MDBOOK, 'text/a.md', '../std/index.html', 'unverifiable'],
  ['a redirect of Mintlify', MINTLIFY, 'docs/a.mdx', '/old/tax', 'unverifiable'],
  ['a snippet of Mintlify', MINTLIFY, 'docs/snippets/a.mdx', '![a](a.png)', 'route-missing docs/snippets/a.png'],
  [
    'a route of the app',
    { ...FUMADOCS, 'app/(home)/blog/[slug]/page.tsx': '' },
    'content/docs/a.mdx',
    '/blog/tax',
    'unverifiable',
  ],
  [
    'a heading with its own id',
    { ...NEXTRA, 'pages/b.mdx': '## Tax [#vat]\n' },
    'pages/a.mdx',
    '/b#vat',
    'unverifiable',
  ],
  [
    'a titled story',
    { ...STORYBOOK, 'src/a.stories.js': "export default {\n  title: 'Shop/Cart',\n};" },
    'src/b.mdx',
    '?path=/story/shop-cart--full',
    'resolved src/a.stories.js',
  ],
  [
    'a collection of Fumadocs with its own loader',
    {
      'source.config.ts':
        "import 'fumadocs-mdx';\nconst docs = defineDocs({ dir: 'content/docs' });\nconst more = defineDocs({ dir: 'content/pages' });",
      'lib/source/a.ts': "loader({ baseUrl: '/', source: more.toFumadocsSource() });",
      'lib/source/b.ts': "loader({ baseUrl: '/docs', source: docs.toFumadocsSource() });",
      'content/pages/about.mdx': '',
    },
    'content/pages/terms.mdx',
    '/about',
    'resolved content/pages/about.mdx',
  ],
  ['an image that an app serves', APP, 'www/_posts/a.md', '![a](/img/a.png?large)', 'resolved www/public/img/a.png'],
  ['an image that an app lacks', APP, 'www/_posts/a.md', '![a](/img/b.png)', 'route-missing www/public/img/b.png'],
  ["an app's image in its README", APP, 'www/README.md', '![a](/img/a.png)', 'target-missing img/a.png'],
  ["an app's image outside the app", APP, 'notes/a.md', '![a](/img/a.png)', 'target-missing img/a.png'],
  [
    'a loader of Fumadocs outside lib',
    {
      ...FUMADOCS,
      'loaders/source.ts': "loader({ baseUrl: '/' });",
      'lib/source.ts': '',
      'content/docs/tax.mdx': '',
      'app/page.tsx': '',
    },
    'content/docs/a.mdx',
    '/tax',
    'resolved content/docs/tax.mdx',
  ],
  [
    'a folder that a script adds to the site',
    { ...NEXTRA, 'package.json': '{ "scripts": { "graph": "nx graph --file=out/graph/index.html" } }' },
    'pages/a.mdx',
    '/graph',
    'unverifiable',
  ],
  [
    'an old version in Docusaurus 1',
    { 'website/siteConfig.js': '' },
    'website/versioned_docs/version-1/a.md',
    'b.html',
    'unverifiable',
  ],
  ["a page of another repository's docs", GATHERED, 'docs/a.md', '../other/b.md', 'route-missing other/b.md'],
  ['a page beside such a page', GATHERED, 'docs/a.md', 'b.md', 'target-missing docs/b.md'],
  [
    'a README that is also the front page',
    { 'README.md': { symlink: 'cart/README.md' }, 'cart/package.json': '{ "main": "a.js" }', 'logo.svg': '' },
    'cart/README.md',
    'logo.svg',
    'resolved logo.svg',
  ],
  [
    'a collection that the build fills',
    {
      'source.config.ts': "import 'fumadocs-mdx';\ndefineDocs({ dir: 'content/api' });",
      'content/api/meta.json': '{}',
    },
    'content/docs/a.mdx',
    '/api/tax',
    'unverifiable',
  ],
  ['an id in round brackets', { ...NEXTRA, 'pages/b.mdx': '## Tax (#vat)\n' }, 'pages/a.mdx', '/b#vat', 'unverifiable'],
  [
    'a folder into which a script copies one file',
    { ...NEXTRA, 'package.json': '{ "scripts": { "a": "cp NEWS public/guide/news.txt && cp -r out/guide ../b" } }' },
    'pages/a.mdx',
    '/guide/gone',
    'route-missing pages/guide/gone.mdx',
  ],
  ["an app's image in a doc at its top", APP, 'www/NOTES.md', '![a](/img/a.png)', 'target-missing img/a.png'],
  [
    'a page of Mintlify with its index',
    { ...MINTLIFY, 'docs/tax/index.mdx': '' },
    'docs/a.mdx',
    '/tax/index',
    'resolved docs/tax/index.mdx',
  ],
  [
    'an index page that is served without a slash',
    { 'next.config.js': '', 'content/tax/vat.md': '' },
    'content/tax/index.md',
    './tax/vat',
    'unverifiable',
  ],
  ['a template of a README', {}, 'tools/README.hbs.md', 'LICENSE.md', 'unverifiable'],
  ['a README beside stories', STORYBOOK, 'src/README.md', 'gone.md', 'target-missing src/gone.md'],
  ['a raw block of Liquid', JEKYLL, 'docs/a.md', '[a]{% raw %}{% link gone.md %}{% endraw %}', ''],
  ['a tag outside any site', {}, 'README.md', '[a]({{< ref "gone" >}})', 'unverifiable'],
])('%s', (_, site, page, url, verdict) => expectLinks(site, { [page]: [[url, verdict]] }));

test('a config that cannot be read leaves the usual rules', async () => {
  const repo = repository({ 'book.toml': '[book\n', 'src/a.md': '[a](gone.md) [b](a.html)\n' });
  expect(verdicts(await checkLinks(repo))).toEqual(['1 BROKEN_REF target-missing src/a.md:1']);
});
