import { expect, test } from 'vitest';
import {
  json,
  lines,
  repository,
  temporaryFolder,
  verdicts,
  writeFiles,
} from '../../../../tools/testing/repository.js';
import { check, dependentsOf, fix } from '../../src/api/index.ts';

const fence = (info, ...code) => lines(`\`\`\`${info}`, ...code, '```');
const sh = (...code) => fence('sh', ...code);
const scripts = (...names) => Object.fromEntries(names.map((name) => [name, `run ${name}`]));

const WORKSPACE = {
  '.gitignore': 'generated/\n',
  '.nvmrc': '22\n',
  'package.json': json({
    name: 'shop',
    private: true,
    workspaces: ['packages/*'],
    packageManager: 'pnpm@10.1.0',
    engines: { node: '>=20.19' },
    scripts: scripts('test', 'lint', 'test:ci'),
    devDependencies: { 'lint-staged': '1', '@acme/cli-tool': '1' },
    bin: { release: 'scripts/release.mjs' },
  }),
  'nx.json': '{}',
  Makefile: lines(
    'include rules.mk',
    'CC := cc',
    '.PHONY: check hollow',
    'check all: deps',
    '\ttrue',
    'docs-%:',
    '\ttrue',
  ),
  'rules.mk': 'deps:\n',
  justfile: lines('port := "80"', 'alias u := up', '@up env="dev:1":', '  true'),
  'scripts/release.mjs': '',
  'scripts/seed.ts': '',
  'scripts/setup.sh': '',
  'packages/cart/package.json': json({ name: '@acme/cart', engines: { node: '>=20' }, scripts: scripts('bench') }),
  'packages/cart/src/try.ts': '',
  'packages/open/Makefile': 'include $(ROOT)/common.mk\n',
};

/** For each file, what its references came to: "ref" when resolved, "ref?" when unverifiable, else "ref TIER reason". */
async function outcomes(files) {
  const root = temporaryFolder();
  writeFiles(root, { ...WORKSPACE, ...files });
  const { references, findings } = await check({ root, only: ['commands'], git: false, all: true });
  const describe = ({ file, line, column, ref, verdict }) => {
    const finding = findings.find((it) => it.file === file && it.line === line && it.column === column);
    return finding ? `${ref} ${finding.tier} ${finding.reason}` : verdict === 'resolved' ? ref : `${ref}?`;
  };
  return Object.keys(files).map((name) =>
    references
      .filter(({ file }) => file === name)
      .map(describe)
      .join(', '),
  );
}

/** Each row is the text of a contributors' doc, and its outcome. */
async function expectRows(rows) {
  const found = await outcomes(Object.fromEntries(rows.map(([text], index) => [`.claude/rules/${index}.md`, text])));
  expect(rows.map(([text], index) => [text, found[index]])).toEqual(rows);
}

async function expectFiles(rows) {
  const found = await outcomes(Object.fromEntries(rows.map(([file, text]) => [file, text])));
  expect(rows.map(([file, text], index) => [file, text, found[index]])).toEqual(rows);
}

test('scripts', () =>
  expectRows([
    ['Run `npm run lint` and `yarn test:ci`.', 'lint, test:ci'],
    ['Run `npm run gone`.', 'gone 1 script-missing'],
    ['Run `npm start`.', 'start 1 script-missing'],
    [
      sh('CI=1 pnpm test:gone && bun run test:lost | tee log'),
      'test:gone 1 script-missing, test:lost 1 script-missing',
    ],
    [
      sh('pnpm typecheck', 'nr build', 'node --run docs'),
      'typecheck 1 script-missing, build 1 script-missing, docs 1 script-missing',
    ],
    [sh('pnpm install', 'npm ci', 'yarn add x', 'bun test', 'pnpm dlx thing', 'npm run env'), ''],
    [sh('pnpm vitest run', 'yarn run tsc', 'pnpm lint-staged', 'pnpm cli-tool'), ''],
    [sh('pnpm release', 'pnpm clean', 'pnpm test-serve'), 'clean 1 script-missing, test-serve 1 script-missing'],
    [
      sh('cd scripts', 'timeout 9 npm run a1', 'dotenv -e .env -- npm run b1'),
      'scripts, a1 1 script-missing, b1 1 script-missing',
    ],
    ['Run `pnpm run build/test/lint` in `pnpm workspaces`.', 'build/test/lint?'],
    ['To time all packages, see [this](docs/a.md) and run `npm run bench`.', 'bench 2 script-missing'],
    ['From the root of the repository, run `npm run bench`.', 'bench 1 script-missing'],
    [sh('pnpm sync-sponsors'), 'sync-sponsors 2 script-missing'],
    [sh('npm run gone --if-present'), ''],
    [
      sh('npm run <name>', 'npm run $TASK', 'pnpm run my-script', 'npm run test:*'),
      '<name>?, $TASK?, my-script?, test:*?',
    ],
    [sh('npm run bench'), 'bench 2 script-missing'],
    [`In each package:\n\n${sh('npm run bench')}`, 'bench?'],
    [sh('pnpm -r bench', 'pnpm -r run gone'), 'bench, gone 1 script-missing'],
    [`Add this:\n\n${fence('json', '{ "scripts": { "mine": "x" } }')}\nRun \`npm run mine\`.`, 'mine?'],
    ['Run `npm run e2e` if it exists.', 'e2e?'],
    ['Run a suite, such as `npm run e2e`.', 'e2e 2 script-missing'],
    ['`npm run old` was removed.', 'old?'],
    [
      sh('make check all docs-api deps CC=gcc -j 4', 'make hollow'),
      'check, all, docs-api, deps, hollow 1 script-missing',
    ],
    [sh('make -C packages/open anything'), 'packages/open, anything?'],
    [sh('just up prod', 'just u', 'just port', 'just --list'), 'up, u, port 1 script-missing'],
    [fence('', 'make sure that it builds', 'just wait'), 'wait 1 script-missing'],
  ]));

test('prose that tells nobody to run the command here', () =>
  expectRows([
    ['Use `npm run lint`, not `npm run a1` or `yarn test:b1`.', 'lint, a1?, test:b1?'],
    ["No `npm run a1` script exists, and we don't have `npm run b1`.", 'a1?, b1?'],
    ['`npm run a1` will fail.', 'a1?'],
    [lines('| Use | Not |', '|---|---|', '| `npm run a1` | `npm run b1` |'), 'a1 1 script-missing, b1?'],
    ['Users of the package run `npm run a1`.', 'a1?'],
    [`In the generated project:\n\n${sh('npm run a1')}`, 'a1?'],
    ['Inside `agents/`, run `npm run a1`. In `scripts/`, run `npm run b1`.', 'a1?, b1 1 script-missing'],
    [sh('git clone https://example.invalid/you/shop', './shop/scripts/setup.sh'), './shop/scripts/setup.sh?'],
    [`Use the helper of [the fuzzer](https://github.com/them/fuzz):\n\n${sh('python3 infra/run.py')}`, 'infra/run.py?'],
    [
      `See [the fuzzer](https://github.com/them/fuzz):\n\n${sh('sh scripts/gone.sh')}`,
      'scripts/gone.sh 1 file-missing',
    ],
    [
      'The starters run against `npm run a1`, and `node server-dist/main.js`.',
      'a1 2 script-missing, server-dist/main.js?',
    ],
    ["See the samples repo's README for the `npm run a1` flow.", 'a1?'],
    ['Install [nvm](https://github.com/them/nvm), then run `./bootstrap.sh`.', './bootstrap.sh 1 file-missing'],
    ['Add a script, and run `npm run a1`.', 'a1?'],
    ['It is not yours to start `npm run a1`.', 'a1 2 script-missing'],
    ["Don't forget `npm run a1`.", 'a1 1 script-missing'],
  ]));

test('what a tool runs when there is no such script', () =>
  expectFiles([
    ['apps/a/package.json', json({ private: true }), ''],
    ['apps/a/server.js', '', ''],
    ['apps/a/seed.ts', '', ''],
    ['apps/a/README.md', sh('npm start', 'pnpm start', 'bun run seed', 'yarn start'), 'start 2 script-missing'],
  ]));

test('where a command runs', () =>
  expectRows([
    [sh('pnpm --filter @acme/cart bench', 'pnpm -F cart run test'), '@acme/cart, bench, cart, test 1 script-missing'],
    [
      sh('npm run bench -w packages/cart', 'npm run bench --workspace=@acme/gone'),
      'bench, packages/cart, @acme/gone 1 project-missing',
    ],
    [sh('yarn workspace @acme/cart bench', 'pnpm -w lint'), '@acme/cart, bench, lint'],
    [sh('pnpm -C packages/gone test'), 'packages/gone 1 project-missing'],
    [sh('pnpm --filter "@acme/*" bench', 'pnpm --filter cart... run gone'), 'bench, gone?'],
    [sh('pnpm --filter @acme/cart exec tsx src/try.ts'), '@acme/cart, src/try.ts'],
    [sh('cd packages/cart/src', 'npm run bench', 'npm run lint'), 'packages/cart/src, bench, lint 1 script-missing'],
    [sh('cd packages/cart && npm run bench', 'npm run lint'), 'packages/cart, bench, lint'],
    [sh('cd packages/cart', '', '# Then', 'npm run lint'), 'packages/cart, lint'],
    [sh('cd packages/<name> && npm run gone', 'npm run lint'), 'gone?, lint'],
    ['In `packages/cart`, run `npm run bench`.', 'bench'],
    [
      `## Try\n${sh('npm create vite trial', 'npm run dev')}## Here\n${sh('npm run dev')}`,
      'dev?, dev 1 script-missing',
    ],
    [sh('git clone https://example.invalid/you/shop.git', 'cd shop', 'npm run gone'), 'gone 1 script-missing'],
    [sh('git clone https://example.invalid/you/site.git', 'cd site', 'npm run gone'), 'gone?'],
    [
      sh('npx nx run @acme/cart:any', 'nx test cart', 'pnpm nx run basket:build'),
      '@acme/cart, cart, basket 1 project-missing',
    ],
    [sh('nx run-many -t test -p cart,basket,tag:ui'), 'cart, basket 1 project-missing'],
    [sh('nx run project:target', 'nx run-many -t gone', 'nx run workspace-docs:stale'), 'project?, workspace-docs?'],
  ]));

test('files, prompts and output', () =>
  expectRows([
    [
      sh('node scripts/release.mjs', 'tsx scripts/seed', 'tsx scripts/seed.js'),
      'scripts/release.mjs, scripts/seed, scripts/seed.js',
    ],
    [
      sh('node --import tsx scripts/gone.ts', './scripts/gone.sh -f'),
      'scripts/gone.ts 1 file-missing, ./scripts/gone.sh 1 file-missing',
    ],
    [
      sh('bash -x "scripts/gone.sh"', 'uv run python tools/gone.py'),
      'scripts/gone.sh 1 file-missing, tools/gone.py 1 file-missing',
    ],
    [sh('python -m venv a/b', 'node -e "1"', 'bash -c a/b', 'node /usr/lib/a.js'), ''],
    [
      sh('node dist/cli.js', 'node generated/a1.js', 'node path/to/it.js', 'node index.js'),
      'dist/cli.js?, generated/a1.js?, path/to/it.js?, index.js?',
    ],
    [sh('node scripts\\release.mjs'), 'scripts\\release.mjs?'],
    [`Create \`probe.mjs\`.\n\n${sh('node probe.mjs')}`, 'probe.mjs?'],
    ['Run `./scripts/setup.sh`, and see `./scripts/gone.sh`.', './scripts/setup.sh'],
    [fence('console', '$ npm run lint \\', '  --silent', 'npm run gone', './not/here.sh failed'), 'lint'],
    [sh('cat <<EOF', 'npm run gone', 'EOF', '# npm run lost'), ''],
    [fence('text', './src/listing.ts', 'npm run gone'), 'gone 1 script-missing'],
    [fence('ts', 'npm run gone'), ''],
    [`> 1. Step\n>\n>    \`\`\`sh\r\n>    npm run gone\r\n>    \`\`\`\r\n`, 'gone 1 script-missing'],
  ]));

test('versions', () =>
  expectRows([
    ['You need Node.js 18 or newer.', '18 2 version-outdated'],
    ['## Prerequisites\n\n- [Node](https://example.invalid) >= v20.5\n- pnpm 9+', '20.5 2 version-outdated, 9'],
    ['It requires Node 20+.', '20'],
    ['Use Node 20 and `pnpm@9.1.0`.', '20 2 version-outdated, 9.1.0 2 version-outdated'],
    ['Use Node 22 and pnpm 10.', '22, 10'],
    ['If you use Node 16, it fails. Node 18 has `fetch`.', ''],
  ]));

test('whose project a doc speaks of', () =>
  expectFiles([
    ['docs/tutorial.md', sh('npm run dev', 'npm test'), 'dev?, test?'],
    ['docs/ours.md', sh('npm run test:ci', 'npm run gone'), 'test:ci, gone 2 script-missing'],
    [
      'docs/filter.md',
      `In your project:\n\n${sh('npm run dev', '')}\n## Ours\n${sh('pnpm -F @acme/cart run gone')}`,
      'dev?, @acme/cart, gone 2 script-missing',
    ],
    ['docs/tabs.md', sh('npm run zip:all') + sh('yarn zip:all'), 'zip:all?, zip:all?'],
    ['templates/app/package.json', json({ scripts: scripts('zip:all') }), ''],
    ['docs/needs.md', 'It requires Node 18.', '18 2 version-outdated'],
    ['DEVELOPMENT.md', sh('npm run gone'), 'gone 2 script-missing'],
    [
      'README.md',
      `${sh('npm install @acme/cart', 'npm run dev')}## Development\n${sh('npm run gone')}`,
      'dev?, gone 1 script-missing',
    ],
    ['.cursorrules', 'Run `npm run gone`.', 'gone 1 script-missing'],
    ['packages/cart/README.md', `It requires Node 20.5.\n\n${sh('npm run gone')}`, '20.5, gone 2 script-missing'],
    ['packages/cart/AGENTS.md', 'This file ships with the package. Run `npm run dev`.', 'dev?'],
    [
      'packages/cart/CLAUDE.md',
      'Run `npm run lint`, `npm run bench` and `npm run dev`.',
      'lint, bench, dev 1 script-missing',
    ],
    ['templates/app/AGENTS.md', 'Run `npm run dev`.', 'dev?'],
    ['skills/ship/scripts/go.py', '', ''],
    ['skills/ship/SKILL.md', sh('python scripts/stop.py'), 'scripts/stop.py 2 file-missing'],
  ]));

const hooks = (...commands) =>
  json({ hooks: { Stop: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] } });

test("agents' settings", () =>
  expectFiles([
    [
      '.claude/settings.json',
      hooks('"$CLAUDE_PROJECT_DIR"/scripts/setup.sh', 'node "${CLAUDE_PROJECT_DIR}/scripts/gone.mjs"', 'npm run gone'),
      'scripts/setup.sh, scripts/gone.mjs 1 file-missing, gone 1 script-missing',
    ],
    [
      '.claude/settings.local.json',
      hooks('[ -f a/b.sh ] && ./a/b.sh', '$HOME/bin/x.sh', '~/x.sh', 'jq .'),
      './a/b.sh?, bin/x.sh?',
    ],
    [
      '.gemini/settings.json',
      hooks('cd "$GEMINI_PROJECT_DIR"/packages/cart && npm run bench', '.gemini/gone'),
      'bench, .gemini/gone 1 file-missing',
    ],
    [
      '.mcp.json',
      json({
        mcpServers: {
          a: { command: 'node', args: ['scripts/gone.js'] },
          b: { command: 'npx', args: ['-y', 'server'] },
        },
      }),
      'scripts/gone.js 1 file-missing',
    ],
    [
      '.vscode/mcp.json',
      `// Servers\n${json({ servers: { a: { command: 'tsx', args: ['src/try.ts'], cwd: '${workspaceFolder}/packages/cart' } } })}`,
      'src/try.ts',
    ],
    [
      '.github/hooks/a.json',
      json({ hooks: { sessionStart: [{ bash: './setup.sh', cwd: 'scripts' }, { bash: './gone.sh' }] } }),
      './setup.sh, ./gone.sh 1 file-missing',
    ],
    [
      '.codex/config.toml',
      lines('[mcp_servers.a]', 'command = "node"', "args = ['scripts/gone.js']"),
      'scripts/gone.js 1 file-missing',
    ],
    [
      'plugins/a/hooks/hooks.json',
      hooks('${CLAUDE_PLUGIN_ROOT}/gone.sh', './theirs.sh', 'npm run theirs'),
      'gone.sh 1 file-missing, ./theirs.sh?, theirs?',
    ],
  ]));

const manifest = (entries) => ({ 'package.json': json({ private: true, scripts: entries }) });
const repairs = ({ findings }) => findings.map(({ ref, repair }) => `${ref} ${repair.kind} ${repair.replacement}`);

test('a renamed script is repaired where history proves it', async () => {
  const before = 'Run `npm start`, `pnpm run unit`, `npm run e2e`, `make check` and `npm run lnit:all`. Then start.\n';
  const repo = repository(
    {
      ...manifest({ start: 'vite', unit: 'vitest', e2e: 'cypress', 'lint:all': 'x' }),
      Makefile: 'check:\n\ttsc\n',
      'AGENTS.md': before,
    },
    manifest({ dev: 'vite', spec: 'vitest', e2e: 'cypress', 'lint:all': 'x' }),
    {
      ...manifest({ dev: 'vite', spec: 'vitest', browser: 'playwright', 'lint:all': 'x' }),
      'CLAUDE.md': '`npm run unit`\n',
    },
  );
  repo.write({
    ...manifest({ dev: 'vite', 'test:unit': 'vitest', browser: 'playwright', 'lint:all': 'x' }),
    Makefile: 'types:\n\ttsc\n',
  });
  const options = { root: repo.root, only: ['commands'] };
  expect(repairs(await check(options))).toEqual([
    'start safe run dev',
    'unit safe test:unit',
    'e2e suggested browser',
    'check safe types',
    'lnit:all suggested lint:all',
    'unit suggested test:unit',
  ]);
  await fix({ ...options, yes: true });
  expect(repo.read('AGENTS.md')).toBe(
    'Run `npm run dev`, `pnpm run test:unit`, `npm run e2e`, `make types` and `npm run lnit:all`. Then start.\n',
  );
});

test('a renamed script that a package below also has is only suggested', async () => {
  const below = { 'web/package.json': json({ scripts: { unit: 'jest' } }), 'AGENTS.md': '`npm run unit`\n' };
  const { root } = repository({ ...manifest({ unit: 'vitest' }), ...below }, manifest({ spec: 'vitest' }));
  expect(repairs(await check({ root, only: ['commands'] }))).toEqual(['unit suggested spec']);
});

test('the script of a hook is listed by refs, and repaired after a move', async () => {
  const files = (dir) => ({
    '.claude/settings.json': hooks(`"$CLAUDE_PROJECT_DIR"/${dir}/after.sh --quiet`),
    'CONTRIBUTING.md': sh(`./${dir}/after.sh`).replaceAll('\n', '\r\n'),
  });
  const repo = repository({ ...files('tools'), 'tools/after.sh': 'echo done\n' });
  const { references } = await dependentsOf('tools/after.sh', { root: repo.root, cwd: repo.root });
  expect(references.map(({ file, line }) => `${file}:${line}`)).toEqual([
    '.claude/settings.json:8',
    'CONTRIBUTING.md:2',
  ]);
  repo.commit({ 'tools/after.sh': null, 'bin/after.sh': 'echo done\n' });
  await fix({ root: repo.root, yes: true });
  expect(Object.fromEntries(Object.keys(files('bin')).map((name) => [name, repo.read(name)]))).toEqual(files('bin'));
  expect(verdicts(await check({ root: repo.root, only: ['commands'] }))).toEqual([]);
});

test('a doc is examined again when a name of a script changes, and not when its command does', async () => {
  const repo = repository({ ...manifest({ unit: 'a' }), 'AGENTS.md': '`npm run unit`\n' });
  const examined = async (entries) => {
    repo.write(manifest(entries));
    const subjects = [];
    await check({ root: repo.root, only: ['commands'], onExamine: (_, subject) => subjects.push(subject) });
    return subjects;
  };
  expect([await examined({ unit: 'a' }), await examined({ unit: 'b' }), await examined({ spec: 'b' })]).toEqual([
    ['AGENTS.md'],
    [],
    ['AGENTS.md'],
  ]);
});
