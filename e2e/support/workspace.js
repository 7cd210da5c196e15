// Real Nx workspaces with the packed package installed. Each goes when its test ends.
import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { inject, onTestFinished } from 'vitest';
import { json, repository, repositoryAt, temporaryFolder } from '../../tools/testing/repository.js';
import { linkCopy, sharedInstall } from './installs.js';

export const PLUGIN = 'nx-stale/plugin';

/** By default Nx starts a process for each plugin. A test that is about something else can spare those. */
export const IN_PROCESS = { NX_ISOLATE_PLUGINS: 'false' };

/**
 * A git repository with one commit, which has all that `repository()` has. `nxJson` and `packageJson` add keys to those
 * files: by default the plugin is registered, and `packages/*` are the members.
 */
export async function nxWorkspace(files, { nx = 24, nxJson, packageJson, env, daemon = false } = {}) {
  const installed = await sharedInstall(nx);
  const read = (name) => fs.readFileSync(path.join(installed, name), 'utf8');
  const repo = repository({
    '.gitignore': 'node_modules\n.nx\n',
    'package.json': json({ ...JSON.parse(read('package.json')), workspaces: ['packages/*'], ...packageJson }),
    'package-lock.json': read('package-lock.json'),
    'nx.json': json({ plugins: [PLUGIN], defaultBase: 'main', analytics: false, neverConnectToCloud: true, ...nxJson }),
    ...files,
  });
  linkCopy(path.join(installed, 'node_modules'), path.join(repo.root, 'node_modules'));
  return withNx(repo, { env, daemon });
}

/** A second checkout, in another folder and with its own local cache. */
export function cloneOf(workspace, options) {
  const clone = repositoryAt(temporaryFolder());
  clone.git('clone', '-q', workspace.root, '.');
  linkCopy(path.join(workspace.root, 'node_modules'), path.join(clone.root, 'node_modules'));
  return withNx(clone, options);
}

/** Adds the commands of a folder in which Nx and the package are installed. `installs` allows npm its usual registry. */
export function withNx(repo, { env, daemon = false, installs = false } = {}) {
  // By default, Nx 24 shares one cache among all checkouts with the same first commit.
  const state = temporaryFolder();
  const environment = {
    NX_CACHE_DIRECTORY: path.join(state, 'cache'),
    NX_WORKSPACE_DATA_DIRECTORY: path.join(state, 'data'),
    NX_DAEMON: String(daemon),
    NX_TUI: 'false',
    CI: undefined,
    ...(!installs && { npm_config_registry: inject('registry'), npm_config_noproxy: '127.0.0.1' }),
    ...env,
  };
  /** Resolves to `{ status, stdout, output }`, where `output` has stderr too. */
  const run = async (program, args, options = {}) => {
    const { exitCode, stdout, all } = await execa(program, args, {
      cwd: repo.root,
      preferLocal: true,
      localDir: repo.root,
      reject: false,
      all: true,
      stdin: 'ignore',
      env: { ...environment, ...options.env },
    });
    return { status: exitCode, stdout, output: stripVTControlCharacters(all) };
  };
  const stopDaemon = async () => daemon && run('nx', ['daemon', '--stop']);
  onTestFinished(stopDaemon);
  return {
    ...repo,
    run,
    stopDaemon,
    nx: (args, options) => run('nx', args, options),
    /** Also gives `tasks`: each task that ran, by id, as "passed", "cached" or "failed". */
    async runTasks(args, options) {
      const record = path.join(environment.NX_CACHE_DIRECTORY, 'run.json');
      fs.rmSync(record, { force: true });
      const result = await run('nx', args, options);
      return { ...result, tasks: fs.existsSync(record) ? tasksIn(record) : {} };
    },
    /** The installed command. */
    nxStale: (args, options) => run('nx-stale', args, options),
  };
}

function tasksIn(record) {
  const outcomeOf = ({ status, cacheStatus }) => {
    if (status !== 0) return 'failed';
    return { 'local-cache-hit': 'cached', 'remote-cache-hit': 'cached remotely' }[cacheStatus] ?? 'passed';
  };
  const { tasks } = JSON.parse(fs.readFileSync(record, 'utf8'));
  // A `-refs` task only passes a selection on.
  return Object.fromEntries(
    tasks.filter(({ projectName }) => !projectName.endsWith('-refs')).map((task) => [task.taskId, outcomeOf(task)]),
  );
}
