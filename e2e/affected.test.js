import { describe, expect, test } from 'vitest';
import { json, lines } from '../tools/testing/repository.js';
import { CHECKED, each, HOSTS, monorepo } from './support/monorepo.js';
import { IN_PROCESS, nxWorkspace } from './support/workspace.js';

// `touched` is the project that holds the changed file. Its own build is rightly selected, and no other may be.
const CHANGES = [
  {
    what: 'a shared template',
    files: { 'tools/agents/reviewer.template.md': lines('# Reviewer', '', 'Read the diff.') },
    failing: ['admin', 'shop'],
    says: 'template-changed',
  },
  {
    what: "a library's version",
    files: { 'packages/lib/package.json': json({ name: 'lib', version: '2.0.0' }) },
    touched: 'lib',
    failing: ['guide'],
    says: 'SKILL_VERSION_DRIFT',
  },
  {
    what: "a skill's source",
    files: { 'packages/lib/src/pay.ts': null },
    touched: 'lib',
    failing: ['guide'],
    // The link to `[id].ts` makes site depend on every file in that folder.
    alsoChecked: ['site'],
    says: 'source-missing',
  },
  {
    what: "a link's target, whose name looks like a glob",
    files: { 'packages/lib/src/[id].ts': null },
    touched: 'lib',
    failing: ['site'],
    says: 'target-missing: packages/lib/src/[id].ts',
  },
];

const AFFECTED = ['affected', '-t', 'stale', 'build', '--base=HEAD~1', '--head=HEAD'];

describe.each(HOSTS)('$name', (host) => {
  test('a change turns the checks that depend on it red, and its undoing green', async () => {
    const workspace = await monorepo(host);
    expect((await workspace.runTasks(['run-many', '-t', 'stale'])).tasks).toEqual(each(CHECKED, 'passed'));
    expect((await workspace.runTasks(['run-many', '-t', 'stale'])).tasks).toEqual(each(CHECKED, 'cached'));
    expect(workspace.git('status', '--porcelain')).toBe('');

    for (const { what, files, touched, failing, alsoChecked = [], says } of CHANGES) {
      const green = expect.stringMatching(/^(passed|cached)$/);
      const others = {
        ...each([...alsoChecked, 'workspace-docs'], green),
        ...(touched && { [`${touched}:build`]: green }),
      };
      workspace.commit(files);
      const red = await workspace.runTasks(AFFECTED);
      expect(red.tasks, what).toEqual({ ...others, ...each(failing, 'failed') });
      expect(red.status, what).not.toBe(0);
      expect(red.output, what).toContain(says);

      workspace.git('revert', '--no-edit', 'HEAD');
      const { status, tasks } = await workspace.runTasks(AFFECTED);
      expect({ status, tasks }, what).toEqual({ status: 0, tasks: { ...others, ...each(failing, 'cached') } });
    }
  });

  test('a broken config fails the check and leaves the builds alone', async () => {
    // This entry also replaces the inputs of the target that reports the error.
    const targetDefaults = { stale: { inputs: ['{projectRoot}/**/*.md'], cache: true } };
    const workspace = await monorepo({ ...host, env: { ...host.env, ...IN_PROCESS } });
    const expectFailure = async (cause) => {
      workspace.commit({ 'packages/lib/src/new.ts': cause });
      const { status, tasks, output } = await workspace.runTasks(AFFECTED);
      expect({ status, tasks }).toEqual({
        status: 1,
        tasks: { 'lib:build': 'passed', 'workspace-docs:stale': 'failed' },
      });
      expect(output).toContain(cause);
    };
    workspace.commit({ 'nx-stale.json': '{ "{workspaceRoot}": true }' });
    await expectFailure('nx-stale: nx-stale.json: unknown key "{workspaceRoot}"');

    workspace.commit({
      'nx-stale.json': null,
      'nx.json': json({ ...JSON.parse(workspace.read('nx.json')), targetDefaults }),
    });
    await expectFailure('nx-stale: nx.json: targetDefaults "stale" replaces the inferred "inputs"');
  });
});

test('on Nx 22, a command in targetDefaults cannot pass for the check', async () => {
  const workspace = await nxWorkspace(
    {},
    { nx: 22, nxJson: { targetDefaults: { stale: { command: 'node --version' } } } },
  );
  workspace.write({ 'README.md': '# New' });
  const { status, output } = await workspace.nx(['affected', '-t', 'stale']);
  expect(status).not.toBe(0);
  expect(output).toContain('targetDefaults "stale" replaces the inferred "command"');
});
