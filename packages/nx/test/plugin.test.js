import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { json, lines, repository, repositoryAt, temporaryFolder } from '../../../tools/testing/repository.js';
import { check } from '../../core/src/api/index.ts';
import { excludedTest, namesTarget } from '../src/command-line.ts';
import { digestVariable, GUARD_VARIABLE } from '../src/digests.ts';
import { hostOf } from '../src/inference/host.ts';
import { createNodes, preTasksExecution } from '../src/plugin.ts';

const FILES = {
  '.gitignore': lines('node_modules'),
  'package.json': json({ workspaces: ['packages/*'] }),
  'packages/a/package.json': json({ name: 'a' }),
  'packages/a/README.md': lines('[pay](../b/pay.ts)'),
  'packages/b/package.json': json({ name: 'b' }),
  'packages/b/pay.ts': 'pay',
};
const WORKSPACE = '.nx-stale/projects/workspace';

async function infer(repo, { nxJson = {}, options, nx = '24.1.0' } = {}) {
  repo.write({ 'node_modules/nx/package.json': json({ version: nx }) });
  const [[, { projects }]] = await createNodes[1](['nx.json'], options, {
    workspaceRoot: repo.root,
    nxJsonConfiguration: nxJson,
  });
  return projects;
}

const fromRoot = (inputs) =>
  inputs.filter((input) => input.startsWith?.('{workspaceRoot}/')).map((input) => input.slice(16));
const named = (projects, name) => Object.values(projects).find((project) => project.name === name);
const errorOf = (projects) => {
  const [target] = Object.values(projects[WORKSPACE].targets);
  return target.executor === 'nx-stale:check' ? undefined : target.metadata.description;
};

test.each([
  [22, {}, 'false', 'projects'],
  [23, {}, undefined, 'projects'],
  [23, {}, 'false', 'tasks'],
  [24, {}, undefined, 'tasks'],
  [24, {}, 'true', 'projects'],
  [24, { affected: { legacy: true } }, undefined, 'projects'],
  [24, { affected: { legacy: true } }, 'false', 'tasks'],
])('Nx %i with %j and NX_LEGACY_AFFECTED=%s selects %s', (major, nxJson, NX_LEGACY_AFFECTED, selects) => {
  expect(hostOf(major, nxJson, { NX_LEGACY_AFFECTED }).selects).toBe(selects);
});

describe('targets', () => {
  test('in task mode, only a project with something to check gets one, and it holds every input', async () => {
    const projects = await infer(repository(FILES));
    expect(Object.keys(projects)).toEqual([WORKSPACE, 'packages/a']);
    const { inputs, ...target } = projects['packages/a'].targets.stale;
    expect(target).toEqual({
      executor: 'nx-stale:check',
      cache: true,
      outputs: [expect.stringMatching(/^\{workspaceRoot\}\/\.nx-stale\/reports\/a-\w{12}\.json$/)],
      metadata: expect.any(Object),
    });
    expect(fromRoot(inputs)).toEqual(
      expect.arrayContaining(['packages/b/pay.ts', 'nx-stale.json', 'nx-stale.baseline.json', '.nx-stale-ignore']),
    );
    expect(fromRoot(inputs)).not.toContain('**/*');
    expect(projects[WORKSPACE]).toMatchObject({
      name: 'workspace-docs',
      tags: ['nx-stale'],
      targets: { stale: { cache: true }, 'stale-history': { cache: false, inputs: ['{workspaceRoot}/**/*'] } },
    });
  });

  test.each([
    ['project mode', { affected: { legacy: true } }],
    ['a workspace that releases', { release: {} }],
  ])('in %s, only a project that refers outside its folder has a virtual project', async (_, nxJson) => {
    const files = { 'packages/b/README.md': lines('[pay](pay.ts) [gone](docs/gone.md#top)') };
    const projects = await infer(repository({ ...FILES, ...files }), { nxJson });
    expect(Object.values(projects).map(({ name }) => name)).toEqual([
      'workspace-docs',
      'a',
      'a-refs',
      'b',
      'workspace-refs',
    ]);
    for (const name of ['a', 'b']) expect(fromRoot(named(projects, name).targets.stale.inputs)).toEqual([]);
    expect(fromRoot(named(projects, 'a-refs').targets.stale.inputs)).toEqual(['packages/b/pay.ts']);
    const common = named(projects, 'workspace-refs').targets.stale;
    expect(fromRoot(common.inputs)).toEqual(
      expect.arrayContaining(['nx-stale.json', 'nx-stale.baseline.json', '.nx-stale-ignore']),
    );
    expect(common.dependsOn[0].projects).toEqual(['directory:packages/a', 'directory:packages/b']);
  });

  test("a file above a project that may be a site's config reaches it through the common project", async () => {
    const above = { 'index.html': '<p>', 'docs.json': '{ "children": [] }', 'config/_default/app.toml': '' };
    const repo = repository({ ...FILES, ...above, 'packages/b/README.md': lines('[gone](docs/gone.md)') });
    const projects = await infer(repo, { nxJson: { affected: { legacy: true } } });
    expect(named(projects, 'b-refs')).toBeUndefined();
    expect(fromRoot(named(projects, 'workspace-refs').targets.stale.inputs)).toEqual(
      expect.arrayContaining([...Object.keys(above), 'config/_default/*']),
    );
  });

  test("a file in a folder that another plugin may take for a project is not the project's own", async () => {
    const files = {
      'packages/b/README.md': lines('[app](app/Main.java)'),
      'packages/b/app/Main.java': '',
      'packages/b/app/pom.xml': '',
    };
    const projects = await infer(repository({ ...FILES, ...files }), { nxJson: { affected: { legacy: true } } });
    expect(fromRoot(named(projects, 'b-refs').targets.stale.inputs)).toEqual(['packages/b/app/Main.java']);
  });

  test('"tasks": "workspace" gives one', async () => {
    expect(Object.keys(await infer(repository(FILES), { options: { tasks: 'workspace' } }))).toEqual([WORKSPACE]);
  });

  test('their names are options', async () => {
    const projects = await infer(repository(FILES), {
      options: { targetName: 'docs:check', historyTargetName: 'docs:age' },
    });
    expect(Object.values(projects).map(({ targets }) => Object.keys(targets))).toEqual([
      ['docs:check', 'docs:age'],
      ['docs:check'],
    ]);
  });

  test('with remark plugins, which can read anything, every change selects them and none is cached', async () => {
    const config = {
      'nx-stale.json': json({ remarkPlugins: ['./plugin.mjs'] }),
      'plugin.mjs': 'export default () => {};',
    };
    const { stale } = (await infer(repository({ ...FILES, ...config })))['packages/a'].targets;
    expect(stale.cache).toBe(false);
    expect(fromRoot(stale.inputs)).toContain('**/*');
  });

  test('a project that a sparse checkout leaves out has a name, without which Nx would stop', async () => {
    const repo = repository({
      'a/project.json': '{}',
      'a/README.md': '# A',
      'b/project.json': '{}',
      'b/README.md': '# B',
    });
    repo.git('sparse-checkout', 'set', 'a');
    const { a, b } = await infer(repo);
    expect([a.name, b.name]).toEqual([undefined, 'b']);
  });
});

describe('the kept result', () => {
  const link = (target) => ({ 'packages/a/README.md': lines(`[x](../b/${target})`) });
  const targetsOf = async (repo) =>
    fromRoot((await infer(repo))['packages/a'].targets.stale.inputs).filter((input) =>
      /^packages\/b\/\w+\.ts$/.test(input),
    );

  test('follows edits, commits, new files and files that git does not watch', async () => {
    const repo = repository(FILES);
    expect(await targetsOf(repo)).toEqual(['packages/b/pay.ts']);
    expect(await targetsOf(repo)).toEqual(['packages/b/pay.ts']);
    for (const [name, change] of Object.entries({
      one: repo.write,
      two: repo.write,
      six: repo.commit,
      ten: (files) => [repo.git('update-index', '--assume-unchanged', 'packages/a/README.md'), repo.write(files)],
      end: repo.write,
    })) {
      change(link(`${name}.ts`));
      expect(await targetsOf(repo)).toEqual([`packages/b/${name}.ts`]);
    }
    repo.write({ 'packages/b/README.md': '# B' });
    expect(Object.keys(await infer(repo))).toContain('packages/b');
  });

  test.each([
    ['the plugin', () => {}],
    ['the command', (root) => check({ root })],
  ])('follows a name to another file of its package, when %s is the first to see that', async (_who, before) => {
    const entry = (file) => ({ 'packages/b/index.ts': `export * from './${file}.ts';` });
    const repo = repository({
      ...FILES,
      ...entry('one'),
      'nx-stale.json': json({ only: ['imports'] }),
      'packages/a/README.md': lines('```ts', "import { pay } from 'b';", '```'),
      'packages/b/package.json': json({ name: 'b', exports: './index.ts' }),
      'packages/b/one.ts': 'export const pay = 1;',
      'packages/b/two.ts': 'export const pay = 1;',
    });
    const sources = async () => JSON.stringify(await infer(repo)).match(/(?<=packages\/b\/)(?:one|two)/g);
    // The graph is kept only when its files are older than the clock's last tick.
    await setTimeout(30);
    expect(await sources()).toEqual(['one']);
    repo.write(entry('two'));
    await before(repo.root);
    expect(await sources()).toEqual(['two']);
  });

  test('is not needed: a corrupt one is a miss, and outside git there is none', async () => {
    const repo = repository(FILES);
    const expected = await infer(repo);
    const folder = path.join(repo.root, '.git/nx-stale');
    for (const name of fs.readdirSync(folder)) fs.truncateSync(path.join(folder, name), 200);
    expect(await infer(repo)).toEqual(expected);
    const plain = repositoryAt(temporaryFolder());
    plain.write(FILES);
    expect(await infer(plain)).toEqual(expected);
  });
});

describe('errors', () => {
  const defaults = (targetDefaults, more) => ({ nxJson: { targetDefaults }, ...more });
  const manifest = (more) => ({ files: { 'packages/a/package.json': json({ name: 'a', ...more }) } });
  const config = (targets) => ({ files: { 'packages/a/project.json': json({ targets }) } });

  test.each([
    [{ files: { 'nx-stale.json': '{' } }, 'nx-stale.json: invalid JSON on line 1'],
    [{ files: { 'nx-stale.baseline.json': '[]' } }, 'nx-stale.baseline.json: it is not a JSON object'],
    [{ options: { target: 'x' } }, 'nx.json: nx-stale/plugin: unknown option "target"'],
    [{ options: { tasks: 'one' } }, '"tasks" must be "projects" or "workspace"'],
    [{ options: { targetName: 7 } }, '"targetName" must be a target name'],
    [{ options: { targetName: 'stale-history' } }, 'the two targets must have different names'],
    [defaults({ stale: { inputs: ['default'] } }), 'targetDefaults "stale" replaces the inferred "inputs"'],
    [
      defaults({ stale: { inputs: ['...'] } }, { nx: '22.7.0' }),
      'targetDefaults "stale" replaces the inferred "inputs"',
    ],
    [defaults({ stale: { command: 'echo' } }, { nx: '22.7.0' }), 'replaces the inferred "command"'],
    [defaults({ 'nx-stale:check': { inputs: [] } }), 'targetDefaults "nx-stale:check"'],
    [defaults({ 'st*': { dependsOn: ['^build'] } }), 'targetDefaults "st*" replaces the inferred "dependsOn"'],
    [defaults({ 'nx:noop': { dependsOn: [] } }, { nx: '23.0.0' }), 'targetDefaults "nx:noop"'],
    [defaults({ stale: [{ filter: { projects: ['b'] }, cache: true }], '*': { inputs: [] } }), 'targetDefaults "*"'],
    [defaults({ 'stale-history': { cache: true } }), 'replaces the inferred "cache"'],
    [
      manifest({ scripts: { stale: 'echo' } }),
      'packages/a/package.json: the script "stale" replaces the inferred target',
    ],
    [
      manifest({ nx: { targets: { stale: { inputs: [] } } } }),
      'package.json: the target "stale" replaces the inferred "inputs"',
    ],
    [
      config({ stale: { command: 'echo' } }),
      'packages/a/project.json: the target "stale" replaces the inferred target',
    ],
    [config({ 's*': { inputs: [] } }), 'the target "s*" replaces the inferred "inputs"'],
  ])('%j leaves one failing target', async ({ files, ...settings }, cause) => {
    const projects = await infer(repository({ ...FILES, ...files }), settings);
    expect(Object.keys(projects)).toEqual([WORKSPACE]);
    expect(errorOf(projects)).toContain(cause);
  });

  test.each([
    [defaults({ stale: { cache: true, options: { failOn: 'advisory' } }, build: { inputs: [] } })],
    [defaults({ stale: { inputs: ['...', { env: 'X' }] } })],
    [defaults({ stale: { command: 'echo' } })],
    [defaults({ stale: { executor: 'other:lint', inputs: [] } })],
    [defaults({ stale: {}, 'stale-history': {}, '*': { inputs: [] } })],
    [manifest({ scripts: { stale: 'echo' }, nx: { includedScripts: [] } })],
    [{ files: { 'package.json': json({ workspaces: ['packages/*'], scripts: { stale: 'nx affected -t stale' } }) } }],
    [config({ stale: { dependsOn: ['generate'], options: { failOn: 'never' } } })],
  ])('%j is allowed', async ({ files, ...settings }) => {
    expect(errorOf(await infer(repository({ ...FILES, ...files }), settings))).toBeUndefined();
  });
});

describe('digests', () => {
  const VARIABLES = [digestVariable('packages/a'), digestVariable(undefined), GUARD_VARIABLE];
  async function environmentFor({ root }, ...args) {
    for (const name of VARIABLES) vi.stubEnv(name, undefined);
    await preTasksExecution(undefined, { workspaceRoot: root, argv: ['node', 'nx', ...args] });
    return [process.env[VARIABLES[0]], process.env[GUARD_VARIABLE]];
  }

  test('are equal in another checkout, and follow only what the project depends on', async () => {
    const repo = repository({ ...FILES, 'packages/a/README.md': lines('[pay](../b/pay.ts#L1)') });
    const first = await environmentFor(repo, 'affected', '-t', 'lint,stale');
    const other = repositoryAt(temporaryFolder());
    other.git('clone', '-q', repo.root, '.');
    other.write({ 'packages/b/other.ts': 'other' });
    expect(await environmentFor(other, 'run', 'a:stale')).toEqual(first);
    other.write({ 'packages/b/pay.ts': 'changed\nand longer\n' });
    expect(await environmentFor(other, 'run', 'a:stale')).not.toEqual(first);
  });

  test.each([
    ['another target', {}, 'build'],
    ['a broken config', { 'nx-stale.json': '{' }, 'stale'],
    ['a failing project', { 'packages/b/pay.ts': null }, 'stale'],
  ])('never repeat for %s', async (_, files, target) => {
    const repo = repository(FILES, files);
    expect(await environmentFor(repo, 'run-many', '-t', target)).not.toEqual(
      await environmentFor(repo, 'run-many', '-t', target),
    );
  });
});

test.each([
  ['affected -t stale', true],
  ['affected --base=main --targets=lint,stale', true],
  ['run-many -t lint stale -p a', true],
  ['run-many --target st*', true],
  ['run a:stale', true],
  ['run a:stale:ci --verbose', true],
  ['stale a', true],
  ['build stale-ui', false],
  ['build stale', false],
  ['run stale-ui:build', false],
  ['run-many -t build -p stale', false],
  ['run-many -t stale-history', false],
  ['affected -t test -- -t stale', false],
])('`nx %s` runs the checks: %s', (line, expected) => {
  expect(namesTarget(line.split(' '), 'stale')).toBe(expected);
});

test.each([
  ['affected -t stale --exclude b,a', true],
  ['run-many -t stale --exclude=*', true],
  ['run-many -t stale --exclude *,!tag:docs', false],
  ['run a:stale --exclude a', false],
])('`nx %s` leaves out the project a: %s', (line, expected) => {
  expect(excludedTest(line.split(' '))('a')).toBe(expected);
});
