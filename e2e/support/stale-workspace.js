// A small monorepo that has gone out of date in every way that the HTML report shows.
import { createHash } from 'node:crypto';

const lines = (...text) => `${text.join('\n')}\n`;
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const sha16 = (text) => createHash('sha256').update(text).digest('hex').slice(0, 16);

const VERSIONS = { api: '3.0.0', auth: '1.4.0', billing: '2.1.0', cli: '0.9.0', web: '5.2.0' };
const PROVIDERS = {
  claude: '.claude/agents',
  'copilot-vscode': '.github/agents',
  codex: '.codex/agents',
  goose: '.goose/recipes',
};
const [OLD_TEMPLATE, TEMPLATE] = ['Review the diff.\n', 'Review the diff, and run the tests.\n'];

function render(project, framework, template, day) {
  const dir = `packages/${project}/${PROVIDERS[framework]}`;
  return {
    [`${dir}/reviewer.md`]: template,
    [`${dir}/references/build-log.json`]: json({
      schema_version: '1.5',
      framework,
      generated_at: `${day}T09:00:00Z`,
      template_hashes: { 'reviewer.template.md': sha16(template) },
      file_hashes: { 'reviewer.md': sha16(template) },
    }),
  };
}

const skill = (project, name, version, source) => ({
  [`packages/${project}/skills/${name}/SKILL.md`]: lines(
    '---',
    `name: ${name}`,
    `description: How to use ${name}`,
    `metadata: { library: '@shop/${project}', library_version: '${version}' }`,
    `sources: [${source}]`,
    '---',
    `# ${name}`,
  ),
});

const quote = (ref, ...body) => lines(`<!-- from: ${ref} -->`, '```ts', ...body, '```');

const packages = Object.entries(VERSIONS).map(([name, version]) => ({
  [`packages/${name}/package.json`]: json({ name: `@shop/${name}`, version }),
  [`packages/${name}/src/index.ts`]: lines(`export const name = '${name}';`, 'export const retries = 3;'),
  [`packages/${name}/README.md`]: lines(
    `# @shop/${name}`,
    '',
    name === 'cli' ? 'The command.' : 'Before your first change, follow the [setup guide](../../docs/setup.md).',
  ),
}));

const FIRST = Object.assign(
  {
    'nx.json': json({}),
    'package.json': json({ name: 'shop', private: true, workspaces: ['packages/*'] }),
    'README.md': lines(
      '# Shop',
      '',
      'Start with the [setup guide](docs/setup.md), then [the roadmap](notes/PLAN-search.md).',
    ),
    'docs/setup.md': lines('# Setup', '', 'Install the dependencies, then start the database.'),
    'docs/deploy.md': lines('# Deploy', '', '## Rolling back', '', "## What's next?", '', 'See [below](#whats-next).'),
    'packages/api/docs/errors.md': lines(
      '# Errors',
      '',
      'If a release fails, [roll it back](../../../docs/deploy.md#rolling-back).',
    ),
    'packages/web/docs/release.md': lines(
      '# Release',
      '',
      'Know [how to roll back](../../../docs/deploy.md#rolling-back).',
      '',
      'The steps are in [Deploy](../../../docs/Deploy.md).',
    ),
    'packages/billing/docs/retries.md': quote('../src/index.ts#L2-L2', 'export const retries = 3;'),
    'packages/auth/docs/name.md': quote('../src/index.ts#L1-L1', "export const name  =  'auth';"),
    'templates/reviewer.template.md': TEMPLATE,
    'notes/PLAN-search.md': 'It builds on FINDINGS-index.md and NOTES-ranking.md.\n',
    'notes/FINDINGS-index.md': 'The index is too slow.\n',
    'notes/NOTES-ranking.md': 'See FINDINGS-index.md.\n',
    'notes/PLAN-migration.md': 'Results go in SUMMARY-migration.md, and the rest in HANDOFF-migration.md.\n',
    'notes/SUMMARY-migration.md': 'This follows PLAN-migration.md.\n',
    'notes/HANDOFF-migration.md': 'Read SUMMARY-migration.md.\n',
    'packages/web/SCRATCH.md': 'Try a larger font.\n',
  },
  ...packages,
  render('api', 'claude', TEMPLATE, '2026-03-02'),
  render('api', 'copilot-vscode', TEMPLATE, '2026-03-01'),
  render('api', 'codex', OLD_TEMPLATE, '2025-11-14'),
  render('api', 'goose', OLD_TEMPLATE, '2025-11-14'),
  render('web', 'claude', TEMPLATE, '2026-03-01'),
  render('web', 'copilot-vscode', OLD_TEMPLATE, '2025-10-20'),
  skill('api', 'pagination', '2.4.0', 'src/index.ts'),
  skill('auth', 'sessions', '1.2.0', 'src/sessions.ts'),
  skill('billing', 'invoices', '2.1.0', 'src/index.ts'),
);

/** Commits the workspace to a repository of `tools/testing/repository.js`, and then lets it rot. */
export function commitStaleWorkspace(repo) {
  repo.commit(FIRST, { message: 'Start the shop', daysAgo: 120 });
  repo.commit(
    { 'docs/setup.md': null, 'docs/getting-started.md': FIRST['docs/setup.md'] },
    { message: 'Rename the setup guide', daysAgo: 40 },
  );
  repo.commit(
    { 'docs/deploy.md': FIRST['docs/deploy.md'].replace('Rolling back', 'Rollbacks') },
    { message: 'Shorten a heading', daysAgo: 30 },
  );
  const index = 'packages/billing/src/index.ts';
  repo.commit({ [index]: FIRST[index].replace('3', '5') }, { message: 'Retry more often', daysAgo: 20 });
  return repo;
}
