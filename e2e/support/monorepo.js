// A workspace in which each kind of dependency crosses from one project to another.
import { createHash } from 'node:crypto';
import { json, lines } from '../../tools/testing/repository.js';
import { IN_PROCESS, nxWorkspace } from './workspace.js';

/** Each Nx version, in each way that its `affected` can work. */
export const HOSTS = [
  { name: 'Nx 22, project mode', nx: 22 },
  { name: 'Nx 23, project mode', nx: 23, env: IN_PROCESS },
  { name: 'Nx 23, task mode', nx: 23, env: { ...IN_PROCESS, NX_LEGACY_AFFECTED: 'false' } },
  { name: 'Nx 24, project mode', nx: 24, env: IN_PROCESS, nxJson: { affected: { legacy: true } } },
  { name: 'Nx 24, task mode', nx: 24 },
];

export const member = (name, more) => ({
  [`packages/${name}/package.json`]: json({ name, version: '1.0.0', ...more }),
  [`packages/${name}/project.json`]: json({ targets: { build: { executor: 'nx:noop' } } }),
});

const REVIEWER = lines('# Reviewer', '', 'Run the tests.');
const shortHash = (text) => createHash('sha256').update(text).digest('hex').slice(0, 16);

export const FILES = {
  'README.md': lines('# Workspace'),
  'nx-stale.json': json({
    render: {
      templates: 'tools/agents',
      providers: ['claude'],
      projects: { shop: { agents: ['reviewer'] }, blog: { agents: ['writer'] } },
    },
  }),
  'tools/agents/reviewer.template.md': REVIEWER,
  'tools/agents/writer.template.md': lines('# Writer', '', 'Write plainly.'),
  ...member('shop'),
  ...member('blog'),

  // Another generator made this render, from the same template as shop's.
  ...member('admin'),
  'packages/admin/.github/agents/reviewer.md': REVIEWER,
  'packages/admin/.github/agents/references/build-log.json': json({
    framework: 'copilot-vscode',
    template_hashes: { 'reviewer.template.md': shortHash(REVIEWER) },
    file_hashes: { 'reviewer.md': shortHash(REVIEWER) },
  }),

  ...member('lib'),
  'packages/lib/src/pay.ts': lines('export const pay = 1;'),
  'packages/lib/src/[id].ts': lines('export const id = 1;'),

  ...member('guide'),
  'packages/guide/skills/pay/SKILL.md': lines(
    '---',
    'name: pay',
    'description: Take a payment.',
    'library: lib',
    "library_version: '1.0.0'",
    "sources: ['acme/shop:packages/lib/src/pay.ts']",
    '---',
    '# Pay',
  ),

  ...member('site'),
  'packages/site/README.md': lines('# Site', '', '[route](../lib/src/[id].ts)'),

  // Nx takes this for affected whenever it takes one of these for touched.
  ...member('app', { dependencies: { site: '*', guide: '*', shop: '*' } }),
};

export const CHECKED = ['admin', 'blog', 'guide', 'shop', 'site', 'workspace-docs'];

/** `{ 'a:stale': outcome, … }` */
export const each = (projects, outcome) => Object.fromEntries(projects.map((name) => [`${name}:stale`, outcome]));

/** Everything is current, and committed. */
export async function monorepo(options = {}, files = {}) {
  const workspace = await nxWorkspace(
    { ...FILES, ...files },
    { packageJson: { repository: 'github:acme/shop' }, ...options },
  );
  const { status, output } = await workspace.nxStale(['render', '--yes']);
  if (status !== 0) throw new Error(output);
  workspace.commit();
  return workspace;
}
