import { expect, test } from 'vitest';
import { json, lines, repository, verdicts } from '../../../../tools/testing/repository.js';
import { checkLinks, expectLinks } from './support.js';

const site = (config, files) => ({ 'site/docusaurus.config.js': `module.exports = ${config};\n`, ...files });
const classic = (options = '{}', rest = '') => `{ presets: [['classic', ${options}]], ${rest} }`;
const front = (...keys) => lines('---', ...keys, '---');

test('routes, files and assets', () =>
  expectLinks(
    site(classic('{}', "baseUrl: '/shop/'"), {
      'site/docs/01-basics/02-start.md': '',
      'site/docs/01-basics/index.md': '',
      'site/docs/01-basics/_category_.json': json({ link: { type: 'generated-index', slug: '/all-basics' } }),
      'site/docs/Api/api.mdx': '',
      'site/docs/1.2-notes.md': '',
      'site/docs/3-kept.md': front('parse_number_prefixes: false'),
      'site/docs/x/Named.md': front('title: A', 'id: by-id').replaceAll('\n', '\r'),
      'site/docs/x/moved.md': `\uFEFF${front('slug: /top').replaceAll('\n', '\r\n')}`,
      'site/docs/x/near.md': front('slug: "../up"'),
      'site/docs/x/a.png': '\0',
      'site/docs/_hidden.md': '',
      'site/blog/2024-03-05-launch/index.md': '',
      'site/blog/2024-04-01-b.md': front('slug: second'),
      'site/src/pages/index.tsx': '',
      'site/src/pages/team/index.md': '',
      'site/static/img/logo.png': '\0',
    }),
    {
      'site/docs/x/page.md': [
        ['/docs/basics/start', 'resolved site/docs/01-basics/02-start.md'],
        ['/shop/docs/basics/', 'resolved site/docs/01-basics/index.md'],
        ['/docs/Api', 'resolved site/docs/Api/api.mdx'],
        ['/docs/api', 'resolved-case-insensitively site/docs/Api/api.mdx'],
        ['/docs/1.2-notes', 'resolved site/docs/1.2-notes.md'],
        ['/docs/3-kept', 'resolved site/docs/3-kept.md'],
        ['by-id', 'resolved site/docs/x/Named.md'],
        ['../top', 'resolved site/docs/x/moved.md'],
        ['/docs/up', 'resolved site/docs/x/near.md'],
        ['/blog/2024/03/05/launch', 'resolved site/blog/2024-03-05-launch/index.md'],
        ['/blog/second', 'resolved site/blog/2024-04-01-b.md'],
        ['/', 'resolved site/src/pages/index.tsx'],
        ['/team', 'resolved site/src/pages/team/index.md'],
        ['./moved.md', 'resolved site/docs/x/moved.md'],
        ['Api/api.mdx', 'resolved site/docs/Api/api.mdx'],
        ['/x/moved.md', 'resolved site/docs/x/moved.md'],
        ['@site/docs/x/moved.md', 'resolved site/docs/x/moved.md'],
        ['![a](a.png)', 'resolved site/docs/x/a.png'],
        ['![a](/img/logo.png)', 'resolved site/static/img/logo.png'],
        ['<img src="../../img/logo.png" />', 'resolved site/static/img/logo.png'],
        ['./Api/api.mdx', 'target-missing site/docs/x/Api/api.mdx'],
        ['/docs/x/moved', 'target-missing site/docs/x/moved.md'],
        ['/docs/basics/gone', 'target-missing site/docs/01-basics/gone.md'],
        ['/docs/_hidden', 'target-missing site/docs/_hidden.md'],
        ['<Link to="/docs/x/gone">a</Link>', 'target-missing site/docs/x/gone.md'],
        ['<a href="/other-site/">a</a>', 'unverifiable'],
        ['![a](./gone.png)', 'target-missing site/docs/x/gone.png'],
        ['![a](/img/gone.png)', 'target-missing site/static/img/gone.png'],
        ...['/blog', '/blog/tags/a', '/blog/rss.xml', '/docs/category/a', '/docs/all-basics', '/search'].map(
          (route) => [route, 'unverifiable'],
        ),
      ],
    },
  ));

test('heading ids, partials and MDX', () =>
  expectLinks(
    site(classic(), {
      'site/docs/a.md': lines(
        "import Part from './_part.mdx';",
        '',
        '## Größe & `x`',
        '## One {#Uno}',
        '## Two {/* #dos */}',
        '## Three <!-- #tres -->',
        '',
        '<!--',
        '## Hidden',
        '-->',
        '',
        '<Tabs>',
        '    ## Indented',
        '</Tabs>',
        '',
        '````mdx-code-block',
        '## Unwrapped',
        '```',
        '## Code',
        '```',
        '````',
        '',
        '<Part />',
      ),
      'site/docs/_part.mdx': '## From part\n',
      'site/docs/partly.mdx': "import Api from './generated/index.md';\n",
    }),
    {
      'site/docs/b.md': [
        ...['größe--x', 'Uno', 'dos', 'tres', 'indented', 'unwrapped', 'from-part'].map((id) => [
          `a#${id}`,
          'resolved site/docs/a.md',
        ]),
        ...['one', 'uno', 'hidden', 'code'].map((id) => [`a#${id}`, 'anchor-missing site/docs/a.md']),
        ['partly#any', 'unverifiable'],
      ],
      'site/docs/_part.mdx': [
        ['#dos', 'resolved site/docs/a.md'],
        ['./b', 'resolved site/docs/b.md'],
        ['./gone', 'target-missing site/docs/gone.md'],
      ],
    },
  ));

test('several instances, outside its own folder, with versions and translations', () =>
  expectLinks(
    site(
      classic(
        "{ docs: { path: '../docs', versions: { '1.0': { path: 'old' } } }, blog: false }",
        `trailingSlash: true, i18n: { locales: ['en', 'fr'] }, plugins: [
          ['@docusaurus/plugin-content-docs', { id: 'rules', path: '../packages/lint/docs', routeBasePath: '/' }],
          ['@docusaurus/plugin-client-redirects', { redirects: [{ from: ['/was', '/were'], to: '/' }] }]]`,
      ),
      {
        'docs/a.md': '# Next\n',
        'docs/b.md': '',
        'site/versions.json': json(['2.0', '1.0']),
        'site/versioned_docs/version-2.0/a.md': '# Two\n',
        'site/versioned_docs/version-1.0/a.md': '# One\n',
        'site/i18n/fr/docusaurus-plugin-content-docs/current/a.md': '# Suivant\n',
        'packages/lint/docs/no-var.md': '',
      },
    ),
    {
      'docs/c.md': [
        ['/docs/a#two', 'resolved site/versioned_docs/version-2.0/a.md'],
        ['/docs/old/a', 'resolved site/versioned_docs/version-1.0/a.md'],
        ['/docs/next/a', 'resolved docs/a.md'],
        ['../a', 'resolved docs/a.md'],
        ['/no-var', 'resolved packages/lint/docs/no-var.md'],
        ['/docs/b', 'target-missing site/versioned_docs/version-2.0/b.md'],
        ['/blog', 'target-missing packages/lint/docs/blog.md'],
        ['/were', 'unverifiable'],
        ['/fr/docs/a', 'unverifiable'],
      ],
      'site/i18n/fr/docusaurus-plugin-content-docs/current/c.md': [
        ['./b.md', 'resolved docs/b.md'],
        ['../b', 'resolved docs/b.md'],
        ['/fr/docs/next/a#suivant', 'resolved site/i18n/fr/docusaurus-plugin-content-docs/current/a.md'],
        ['/docs/next/a#next', 'anchor-missing site/i18n/fr/docusaurus-plugin-content-docs/current/a.md'],
      ],
    },
  ));

test.each([
  [
    classic('{}', "plugins: ['./plain']"),
    'target-missing site/docs/gone.md',
    'target-missing site/src/pages/api/sum.md',
  ],
  [classic('{}', "plugins: ['./routes.js']"), 'route-missing site/docs/gone.md', 'unverifiable'],
  [
    classic('{}', "plugins: [process.env.CI && 'docusaurus-plugin-new']"),
    'route-missing site/docs/gone.md',
    'unverifiable',
  ],
  [classic('{ docs: { routeBasePath: process.env.BASE } }'), 'unverifiable', 'unverifiable'],
  [classic('options()'), 'unverifiable', 'unverifiable'],
  ['{ presets: presets() }', 'unverifiable', 'unverifiable'],
  ['{ presets: [', 'unverifiable', 'unverifiable'],
])('pages that %s may generate', (config, amongPages, apart) =>
  expectLinks(
    site(config, {
      'site/plain/index.ts': 'export default () => ({ configureWebpack() {} });',
      'site/routes.js': 'export default () => ({ contentLoaded: ({ actions }) => actions.addRoute(route) });',
      'site/docs/b.md': '',
    }),
    {
      'site/docs/a.md': [
        ['./b', 'resolved site/docs/b.md'],
        ['/docs/gone', amongPages],
        ['/api/sum', apart],
        ['./gone.md', 'target-missing site/docs/gone.md'],
      ],
    },
  ),
);

test('the markers of nx-stale still work in its pages', async () => {
  const page = lines(
    '# A {#a}',
    '',
    '<!-- nx-stale-ignore-next-line -->',
    '[a](gone.md)',
    '',
    '<!-- from: ../b.html#L1-L1 -->',
    '```html',
    '<!-- b -->',
    '```',
  );
  const repo = repository(site(classic(), { 'site/docs/a.md': page, 'site/b.html': '<!-- b -->\n' }));
  const report = await checkLinks(repo, { only: ['links', 'quotes'] });
  expect(verdicts(report)).toEqual([]);
  expect(report.summary).toMatchObject({ references: 2, suppressed: 1 });
});
