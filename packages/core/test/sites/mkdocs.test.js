import { expect, test } from 'vitest';
import { lines, repository, verdicts } from '../../../../tools/testing/repository.js';
import { checkLinks, expectLinks } from './support.js';

const site = (config, files) => ({ 'mkdocs.yml': lines('site_name: Shop', ...config), ...files });
const PAGES = {
  'docs/index.md': '# Home\n',
  'docs/guide/README.md': '',
  'docs/guide/b.md': '',
  'docs/img/a.png': '\0',
};

test('files, and the URLs that it leaves to the browser', () =>
  expectLinks(
    site(
      [
        'site_url: https://example.invalid/shop/',
        'theme: { name: material, custom_dir: theme }',
        'plugins:\n  - search\n  - redirects:\n      redirect_maps: { was.md: index.md }',
      ],
      { ...PAGES, 'theme/logo.svg': '<svg/>' },
    ),
    {
      'docs/guide/a.md': [
        ['b.md', 'resolved docs/guide/b.md'],
        ['../b/', 'resolved docs/guide/b.md'],
        ['..', 'resolved docs/guide/README.md'],
        ['/shop/#home', 'resolved docs/index.md'],
        ['![a](../img/a.png)', 'resolved docs/img/a.png'],
        ['![a](../../img/a.png)', 'resolved docs/img/a.png'],
        ['<img src="../../img/a.png">', 'resolved docs/img/a.png'],
        ['![a](../logo.svg)', 'resolved theme/logo.svg'],
        ['gone.md', 'target-missing docs/guide/gone.md'],
        ['../b.md', 'target-missing docs/b.md'],
        ['b', 'target-missing docs/guide/a/b.md'],
        ['../gone/', 'target-missing docs/guide/gone.md'],
        ['<img src="../../img/gone.png">', 'target-missing docs/img/gone.png'],
        ['/shop/guide/gone/', 'route-missing docs/guide/gone.md'],
        ['/other/', 'unverifiable'],
        ['../../was/', 'unverifiable'],
        ['![a](../img/favicon.ico)', 'unverifiable'],
      ],
    },
  ));

test('an inherited config, a docs_dir elsewhere, plain URLs and links from the docs folder', () =>
  expectLinks(
    {
      'tools/base.yml': lines(
        'use_directory_urls: false',
        'validation: { links: { absolute_links: relative_to_docs } }',
      ),
      'tools/mkdocs.yaml': lines('INHERIT: base.yml', 'docs_dir: ../docs', 'x: !!python/name:a.b', 'y: !ENV [Y, 1]'),
      ...PAGES,
    },
    {
      'docs/guide/a.md': [
        ['b.html', 'resolved docs/guide/b.md'],
        ['/guide/b.md', 'resolved docs/guide/b.md'],
        ['/guide/gone.md', 'target-missing docs/guide/gone.md'],
      ],
    },
  ));

test('the slugs of Python-Markdown', () =>
  expectLinks(
    site(['markdown_extensions: [attr_list, pymdownx.snippets]', 'plugins: [mkdocstrings]'], {
      'docs/a.md': lines(
        '## Light / dark',
        '## Größe_x',
        '## `--prune`',
        '## Notes',
        '## Notes',
        '## 日本語',
        '##Tight',
        '## Long {: #short .a }',
        '## :material-cog: Cog',
        '',
        '[](){ #spot }',
        '',
        '``` { .sh #listing }',
        '```',
        '',
        '::: shop.Cart',
        '',
        '--8<-- "CONTRIBUTING.md"',
      ),
      'CONTRIBUTING.md': '## Pull requests\n',
    }),
    {
      'docs/b.md': [
        ...[
          'light-dark',
          'groe_x',
          '-prune',
          'notes_1',
          '_1',
          'tight',
          'short',
          'cog',
          'spot',
          'listing',
          'pull-requests',
        ].map((id) => [`a.md#${id}`, 'resolved docs/a.md']),
        ...['light--dark', 'notes-1', 'long', 'shop.Other'].map((id) => [`a.md#${id}`, 'anchor-missing docs/a.md']),
        ...['shop.Cart.add', 'fn:1'].map((id) => [`a.md#${id}`, 'unverifiable']),
      ],
      'CONTRIBUTING.md': [
        ['b.md', 'resolved docs/b.md'],
        ['docs/b.md', 'resolved docs/b.md'],
        ['gone.md', 'target-missing gone.md'],
      ],
    },
  ));

test.each([
  [['markdown_extensions:\n  - toc: { separator: _ }'], 'light_dark', 'resolved docs/a.md'],
  [['markdown_extensions:\n  toc:\n    slugify: !!python/name:a.b'], 'Light--dark', 'unverifiable'],
  [['markdown_extensions:\n  toc:\n    slugify: !!python/name:a.b'], 'other', 'anchor-missing docs/a.md'],
  [['markdown_extensions:\n  - pymdownx.tabbed: { slugify: x }'], 'light-dark-with-pip', 'unverifiable'],
  [['hooks: [hook.py]'], '+cart.size', 'unverifiable'],
  [[], '+cart.size', 'anchor-missing docs/a.md'],
])('under %j the anchor %s', (config, id, verdict) =>
  expectLinks(
    site(config, {
      'hook.py': 'def on_page_markdown(): pass\n',
      'docs/a.md': lines('# Light / dark', '=== "With pip"', '', '<!-- option cart.size -->'),
    }),
    { 'docs/a.md': [[`#${id}`, verdict]] },
  ),
);

test('indented blocks hold prose only where an extension says so', async () => {
  const page = lines(
    '!!! note "Title"',
    '',
    '    [a](3.md)',
    '',
    '    ???+ tip',
    '',
    '        [a](7.md)',
    '',
    '=== "Tab"',
    '',
    '    [a](11.md)',
    '',
    '        [code](13.md)',
    '',
    'Term',
    '',
    ':   Text',
    '',
    '    [a](19.md)',
    '',
    '```',
    '!!! note',
    '',
    '    [code](24.md)',
    '```',
  ).replaceAll('\n', '\r\n');
  const repo = repository(
    site(['markdown_extensions: [admonition, pymdownx.details, pymdownx.tabbed, extra]'], { 'docs/a.md': page }),
  );
  const { findings } = await checkLinks(repo);
  expect(findings.map(({ line, ref }) => [line, ref]).sort(([a], [b]) => a - b)).toEqual(
    [3, 7, 11, 19].map((line) => [line, `${line}.md`]),
  );
  repo.write(site([]));
  expect(verdicts(await checkLinks(repo))).toEqual([]);
});

test('a page that is a symlink is read at its place in the site', () =>
  expectLinks(site([], { ...PAGES, 'docs/about.md': { symlink: '../ABOUT.md' }, 'ABOUT.md': '# Light / dark\n' }), {
    'docs/index.md': [['about.md#light-dark', 'resolved ABOUT.md']],
    'ABOUT.md': [['guide/b.md', 'resolved docs/guide/b.md']],
  }));

test('its docs folder may be a symlink', () =>
  expectLinks(site([], { docs: { symlink: 'pages' }, 'pages/b.md': '# Light / dark\n' }), {
    'pages/a.md': [['../b/#light-dark', 'resolved pages/b.md']],
  }));

test('a translation may fall back to English', () =>
  expectLinks(
    { 'docs/de/mkdocs.yml': 'site_name: Laden\n', 'docs/en/docs/news.md': '' },
    {
      'docs/de/docs/a.md': [
        ['news.md', 'unverifiable'],
        ['gone.md', 'target-missing docs/de/docs/gone.md'],
      ],
    },
  ));

test('its release notes are checked', () =>
  expectLinks(site([]), { 'docs/release-notes.md': [['gone.md', 'target-missing docs/gone.md']] }));

test.each([
  [['plugins: [gen-files]'], 'route-missing docs/gone.md', 'unverifiable'],
  [['hooks: [files.py]'], 'route-missing docs/gone.md', 'unverifiable'],
  [['plugins: { search: {}, git-authors: {} }'], 'target-missing docs/gone.md', 'target-missing docs/api/sum.md'],
  [['docs_dir: !ENV DOCS'], 'unverifiable', 'unverifiable'],
  [['INHERIT: ../outside.yml'], 'unverifiable', 'unverifiable'],
  [['nav: ['], 'unverifiable', 'unverifiable'],
])('pages that %j may generate', (config, amongPages, apart) =>
  expectLinks(site(config, { 'files.py': 'def on_files(files): pass\n' }), {
    'docs/a.md': [
      ['gone.md', amongPages],
      ['api/sum.md', apart],
    ],
  }),
);

test('the Markdown in an HTML block is read, where the block asks for that', async () => {
  const page = lines(
    '<div class="grid cards" id="cards" markdown>',
    '- [a](gone.md) [b](#cards)',
    '</div>',
    '',
    '<figure markdown="span">',
    '  ![a](gone.png)',
    '</figure>',
    '',
    '<div class="markdown">',
    '[a](gone.md)',
    '</div>',
  );
  const repo = repository(site(['markdown_extensions: [md_in_html]'], { 'docs/a.md': page }));
  expect(verdicts(await checkLinks(repo))).toEqual([
    '1 BROKEN_REF target-missing docs/a.md:2',
    '1 BROKEN_REF target-missing docs/a.md:6',
  ]);
});
