import { test } from 'vitest';
import { lines } from '../../../../tools/testing/repository.js';
import { expectLinks } from './support.js';

const DOCS = 'web/src/content/docs';
const site = (options, rest, files) => ({
  'web/astro.config.mjs': lines(
    "import { defineConfig } from 'astro/config';",
    "import starlight from '@astrojs/starlight';",
    "import blog from 'starlight-blog';",
    "import api from 'starlight-openapi';",
    `export default defineConfig({ integrations: [starlight(${options})], ${rest} });`,
  ),
  ...files,
});

test('routes, locales, assets and anchors', () =>
  expectLinks(
    site(
      '{ locales: { root: {}, de: {} }, plugins: [blog()] }',
      "trailingSlash: 'always', redirects: { '/was/[id]': '/' }",
      {
        [`${DOCS}/index.mdx`]: '',
        [`${DOCS}/Guides/First Steps.md`]: lines('## Größe & x', '## `<Card />`'),
        [`${DOCS}/de/Guides/First Steps.md`]: '## Schritte\n',
        [`${DOCS}/api/v1.2.md`]: '',
        [`${DOCS}/api/tags.mdoc`]: '',
        [`${DOCS}/moved.md`]: lines('---', 'slug: api/here', '---'),
        [`${DOCS}/_draft.md`]: '',
        'web/src/pages/shop/index.astro': '',
        'web/src/pages/shop/[item].astro': '',
        'web/src/assets/a.png': '\0',
        'web/public/logo.svg': '<svg/>',
      },
    ),
    {
      [`${DOCS}/api/a.mdx`]: [
        ['/', `resolved ${DOCS}/index.mdx`],
        ...['größe--x', 'card-', 'card', '_top'].map((id) => [
          `/guides/first-steps/#${id}`,
          `resolved ${DOCS}/Guides/First Steps.md`,
        ]),
        ['/de/guides/first-steps#schritte', `resolved ${DOCS}/de/Guides/First Steps.md`],
        ['/de/api/v12/', `resolved ${DOCS}/api/v1.2.md`],
        ['../here/', `resolved ${DOCS}/moved.md`],
        ['../tags/', `resolved ${DOCS}/api/tags.mdoc`],
        ['./v1.2.md', `resolved ${DOCS}/api/v1.2.md`],
        ['/shop', 'resolved web/src/pages/shop/index.astro'],
        ['![a](../../../assets/a.png)', 'resolved web/src/assets/a.png'],
        ['![a](/logo.svg)', 'resolved web/public/logo.svg'],
        ['/#gone', `anchor-missing ${DOCS}/index.mdx`],
        ['/API/here/', `case-only-match ${DOCS}/moved.md`],
        ['/guides/gone/', `target-missing ${DOCS}/Guides/gone.md`],
        ['<LinkCard href="/_draft/" />', `target-missing ${DOCS}/_draft.md`],
        ['./here', `target-missing ${DOCS}/api/a/here.md`],
        ['./gone.md', `target-missing ${DOCS}/api/gone.md`],
        ['![a](/gone.png)', 'target-missing web/public/gone.png'],
        ...['/shop/hat', '/was/a', '/de/blog/tags/a/', '![a](~/assets/b.png)'].map((link) => [link, 'unverifiable']),
      ],
    },
  ));

test('a base, a default locale and URLs without a slash', () =>
  expectLinks(
    site("{ defaultLocale: 'en', locales: { en: {}, fr: {} } }", "base: '/shop', trailingSlash: 'never'", {
      [`${DOCS}/en/b.md`]: '',
    }),
    {
      [`${DOCS}/fr/a.md`]: [
        ['./b', `resolved ${DOCS}/en/b.md`],
        ['/shop/fr/b', `resolved ${DOCS}/en/b.md`],
        ['/shop/fr/gone', `target-missing ${DOCS}/fr/gone.md`],
        ['/fr/b', 'unverifiable'],
      ],
    },
  ));

test.each([
  ['{ plugins: [api()] }', '', {}, `route-missing ${DOCS}/gone.md`],
  ['{}', '', { 'web/src/pages/[...slug].astro': '' }, `route-missing ${DOCS}/gone.md`],
  ['{}', 'base: process.env.BASE', {}, 'unverifiable'],
  ['{}', '', { 'web/src/content.config.ts': 'docsLoader({ generateId })' }, 'unverifiable'],
])('pages that %s %s %j may generate', (options, rest, files, amongPages) =>
  expectLinks(site(options, rest, files), {
    [`${DOCS}/a.md`]: [
      ['/gone/', amongPages],
      ['/api/sum/', 'unverifiable'],
    ],
  }),
);
