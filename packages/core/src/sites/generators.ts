// Generators that are recognised by a file, but whose rules are not modelled.

export interface Generator {
  name: string;
  /** Globs from the site's folder, one of which must match. */
  markers: readonly string[];
  /** The folders in it that hold pages. */
  content: readonly string[];
  /** Whether a link or a fragment can be a label that any page declares. */
  hasLabels?: true;
  /** Whether a relative link to a page starts at the top of the site. */
  startsAtTop?: true;
}

export const GENERATORS: readonly Generator[] = [
  { name: 'Sphinx', markers: ['conf.py', 'myst.yml', '_toc.yml'], content: ['.'], hasLabels: true },
  { name: 'Jekyll', markers: ['_config.yml'], content: ['.'] },
  { name: 'Mintlify', markers: ['docs.json', 'mint.json'], content: ['.'] },
  { name: 'Quarto', markers: ['_quarto.yml'], content: ['.'], hasLabels: true },
  { name: 'DocFX', markers: ['docfx.json'], content: ['.'] },
  { name: 'Docsify', markers: ['_sidebar.md'], content: ['.'], startsAtTop: true },
  { name: 'VuePress', markers: ['.vuepress/config.*'], content: ['.'] },
  { name: 'VitePress', markers: ['.vitepress/theme/index.*'], content: ['.'] },
  { name: 'Eleventy', markers: ['*eleventy*.*js'], content: ['src', 'content', 'docs', 'posts'] },
  {
    name: 'Hugo or Zola',
    markers: ['hugo.*', 'config.toml', 'config.y*ml', 'config/_default/*'],
    content: ['content'],
  },
  { name: 'mdBook', markers: ['book.toml'], content: ['src'] },
  { name: 'Zensical', markers: ['zensical.toml'], content: ['docs'] },
  { name: 'Rspress', markers: ['rspress.config.*'], content: ['docs'] },
  { name: 'Docusaurus 1', markers: ['website/siteConfig.js'], content: ['docs', 'website'] },
  { name: 'Fern', markers: ['fern.config.json'], content: ['docs', 'pages'] },
  {
    name: 'a web framework',
    markers: ['next', 'astro', 'nuxt', 'svelte'].map((name) => `${name}.config.*`).concat('gatsby-config.*'),
    content: ['content', 'pages', 'app', 'posts', 'src/content', 'src/pages', 'src/app', 'src/routes'],
  },
];
