import { test } from 'vitest';
import { lines } from '../../../../tools/testing/repository.js';
import { expectLinks } from './support.js';

const site = (config, files) => ({
  'docs/.vitepress/config.mts': `import { defineConfig } from 'vitepress';\nexport default defineConfig(${config});\n`,
  ...files,
});
const PAGES = { 'docs/guide/index.md': '# Guide\n', 'docs/guide/why.md': '# Why\n' };

test('routes and assets', () =>
  expectLinks(
    site('{}', {
      ...PAGES,
      'docs/config/browser.headless.md': '# B\n',
      'docs/empty/a.md': '# A\n',
      'docs/guide/shot.png': '\0',
      'docs/public/logo.svg': '<svg/>',
      'docs/public/app/index.html': '<p>',
      'docs/packages/[name].md': '# P\n',
      'docs/packages/[name].paths.js': 'export default {}',
      'docs/public/_redirects': lines('/old/* /guide/:splat', '/lost/* /404.html 404', '/* /index.html 200'),
      'src/sum.ts': 'a\n',
      '.gitignore': 'docs/api/\n',
    }),
    {
      'docs/guide/start.md': [
        ['/guide/', 'resolved docs/guide/index.md'],
        ['/guide', 'resolved docs/guide/index.md'],
        ['./', 'resolved docs/guide/index.md'],
        ['why', 'resolved docs/guide/why.md'],
        ['./why.html#why', 'resolved docs/guide/why.md'],
        ['/guide/why.md', 'resolved docs/guide/why.md'],
        ['../config/browser.headless', 'resolved docs/config/browser.headless.md'],
        ['/app/', 'resolved docs/public/app/index.html'],
        ['![a](/logo.svg)', 'resolved docs/public/logo.svg'],
        ['![a](shot.png)', 'resolved docs/guide/shot.png'],
        ['<img src="/guide/shot.png">', 'resolved docs/guide/shot.png'],
        ['../../src/sum.ts#L1', 'resolved src/sum.ts'],
        ['../../src', 'resolved src'],
        ['/guide/gone', 'target-missing docs/guide/gone.md'],
        ['./gone.md', 'target-missing docs/guide/gone.md'],
        ['/guide/why/', 'target-missing docs/guide/why/index.md'],
        ['../empty/', 'target-missing docs/empty/index.md'],
        ['/src', 'target-missing docs/src.md'],
        ['/lost/a', 'target-missing docs/lost/a.md'],
        ['../../gone.md', 'target-missing gone.md'],
        ['![a](/gone.png)', 'target-missing docs/public/gone.png'],
        ['![a](./gone.png)', 'target-missing docs/guide/gone.png'],
        ['/guide/Why', 'case-only-match docs/guide/why.md'],
        ['/api', 'route-missing docs/api.md'],
        ['/api/sum', 'unverifiable'],
        ['/packages/cart', 'unverifiable'],
        ['/old/why', 'unverifiable'],
        ['/llms.txt', 'unverifiable'],
        ['![a](@assets/a.png)', 'unverifiable'],
      ],
    },
  ));

test('anchors are its own within the site, and those of GitHub from outside', () =>
  expectLinks(
    site('{}', {
      'docs/a.md': lines(
        '# vi.mock()',
        '## 1. Größe_x',
        '## Notes',
        '## Notes',
        '## Set <Badge>new</Badge>',
        '## Done :tada:',
        '## Long title {#short}',
        '## Styled {.wide}',
        '',
        'Text {#para}',
        '',
        '<h2>Raw</h2>',
        '',
        '<!--@include: ./parts/more.md{2,}-->',
        '```',
        '<!--@include: ./gone.md-->',
        '```',
      ),
      'docs/parts/more.md': '## Notes\n## Included\n',
      'docs/partly.md': '<!-- @include: @/generated.md -->\n',
    }),
    {
      'docs/b.md': [
        ...[
          'vi-mock',
          '_1-große-x',
          'notes-1',
          'notes-2',
          'set-new',
          'done',
          'short',
          'styled',
          'para',
          'included',
        ].map((id) => [`./a#${id}`, 'resolved docs/a.md']),
        ...['vimock', 'long-title', 'raw', 'Notes', 'notes-3'].map((id) => [`./a#${id}`, 'anchor-missing docs/a.md']),
        ['./partly#any', 'unverifiable'],
      ],
      'docs/README.md': [
        ['a.md#vimock', 'resolved docs/a.md'],
        ['a.md#vi-mock', 'resolved docs/a.md'],
        ['./parts', 'resolved docs/parts'],
      ],
      'README.md': [
        ['docs/a.md#vimock', 'resolved docs/a.md'],
        ['docs/a.md#vi-mock', 'anchor-missing docs/a.md'],
      ],
    },
  ));

test('an included file links from the page that includes it', () =>
  expectLinks(
    site("{ srcExclude: ['parts/**', 'AGENTS.md'] }", {
      ...PAGES,
      'docs/guide/host.md': '# Host\n\n<!--@include: ../parts/a.md-->\n',
    }),
    {
      'docs/parts/a.md': [
        ['./why', 'resolved docs/guide/why.md'],
        ['#host', 'resolved docs/guide/host.md'],
        ['./gone', 'target-missing docs/guide/gone.md'],
      ],
      'docs/AGENTS.md': [['scripts/gone', 'target-missing docs/scripts/gone']],
    },
  ));

test('srcDir, base, rewrites and ignoreDeadLinks', () =>
  expectLinks(
    site(
      `{ srcDir: '..', base: '/shop/', ignoreDeadLinks: ['/play', /^\\/demo\\//],
         rewrites: { 'packages/:name/docs/:rest*': ':name/:rest*', 'docs/index.md': 'index.md' } }`,
      { 'docs/index.md': '# Home\n', 'packages/pay/docs/api.md': '# Api\n', 'packages/cart/docs/a.png': '\0' },
    ),
    {
      'packages/cart/docs/use.md': [
        ['/', 'resolved docs/index.md'],
        ['../pay/api#api', 'resolved packages/pay/docs/api.md'],
        ['![a](./a.png)', 'resolved packages/cart/docs/a.png'],
        ['<a href="/shop/pay/api">a</a>', 'resolved packages/pay/docs/api.md'],
        ['/pay/gone', 'target-missing pay/gone.md'],
        ['<a href="/other-site/">a</a>', 'unverifiable'],
        ['/play', 'unverifiable'],
        ['/demo/one', 'unverifiable'],
      ],
    },
  ));

test.each([
  '{ rewrites: (id) => id.slice(3) }',
  "{ rewrites: { '^en/(.+)$': ':0' } }",
  '{ srcDir: process.env.SOURCE }',
  '{ ...shared() }',
  '{ extends: theme }',
  '{ ignoreDeadLinks: [(url) => url.length > 3] }',
])('%s leaves a missing route unverifiable, and a missing image missing', (config) =>
  expectLinks(site(config, PAGES), {
    'docs/index.md': [
      ['/guide/why', 'resolved docs/guide/why.md'],
      ['/guide/gone', 'unverifiable'],
      ['![a](./gone.png)', 'target-missing docs/gone.png'],
    ],
  }),
);
