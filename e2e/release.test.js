import { describe, expect, test } from 'vitest';
import { lines } from '../tools/testing/repository.js';
import { HOSTS, member } from './support/monorepo.js';
import { IN_PROCESS, nxWorkspace } from './support/workspace.js';

// In place of @nx/js, which is large. Like it, this refuses a project without a package.json.
const VERSION_ACTIONS = `
const { VersionActions } = require('nx/release');
module.exports = class extends VersionActions {
  validManifestFilenames = ['package.json'];
  async readCurrentVersionFromSourceManifest(tree) {
    const manifestPath = this.projectGraphNode.data.root + '/package.json';
    return { manifestPath, currentVersion: JSON.parse(tree.read(manifestPath)).version };
  }
  async updateProjectVersion(tree, version) {
    return ['becomes ' + version];
  }
  async updateProjectDependencies() {
    return [];
  }
};
`;

const release = {
  projects: ['*'],
  projectsRelationship: 'independent',
  version: { conventionalCommits: true, versionActions: './version-actions.cjs' },
};

describe.each(HOSTS.filter(({ env }) => !env))('$name', (host) => {
  test('nx release gives the same versions with and without the plugin', async () => {
    const workspace = await nxWorkspace(
      {
        ...member('lib'),
        ...member('site'),
        'packages/lib/pay.ts': 'one',
        'packages/site/README.md': lines('[pay](../lib/pay.ts)'),
        'version-actions.cjs': VERSION_ACTIONS,
      },
      { ...host, env: IN_PROCESS, nxJson: { ...host.nxJson, plugins: undefined, release } },
    );
    for (const name of ['lib', 'site']) workspace.git('tag', `${name}@1.0.0`);
    workspace.commit({ 'packages/lib/pay.ts': 'two' }, { message: 'feat: pay twice' });
    const versions = () => workspace.nx(['release', 'version', '--dry-run']);
    const without = await versions();
    expect(without.output.match(/^\w+ .*becomes .*/gm)).toEqual([expect.stringMatching(/^lib .*1\.1\.0/)]);

    expect((await workspace.nx(['g', 'nx-stale:init'])).status).toBe(0);
    expect(await versions()).toEqual(without);

    workspace.commit();
    workspace.write({ 'packages/lib/pay.ts': null });
    expect((await workspace.runTasks(['affected', '-t', 'stale', 'build'])).tasks).toEqual({
      'lib:build': 'passed',
      'site:stale': 'failed',
      'workspace-docs:stale': 'passed',
    });
  });
});
