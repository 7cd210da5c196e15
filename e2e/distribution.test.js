// Beyond one machine: Nx's remote cache, and the generated CI files. Their scripts need `bash` on the PATH.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { json, lines, verdicts } from '../tools/testing/repository.js';
import { CHECKED, each, monorepo } from './support/monorepo.js';
import { cloneOf, IN_PROCESS } from './support/workspace.js';

const REPORTS = '.nx-stale/reports';

/** Nx's self-hosted cache protocol. */
async function cacheServer() {
  const entries = new Map();
  const server = http.createServer(async (request, response) => {
    if (request.method === 'PUT') entries.set(request.url, await buffer(request));
    const entry = entries.get(request.url);
    response.writeHead(entry ? 200 : 404, { 'content-type': 'application/octet-stream' });
    response.end(request.method === 'GET' ? entry : undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return { NX_SELF_HOSTED_REMOTE_CACHE_SERVER: `http://127.0.0.1:${server.address().port}`, NO_PROXY: '127.0.0.1' };
}

const reportOf = async (workspace, ...args) => JSON.parse((await workspace.nxStale([...args, '--json'])).stdout);

test('a second checkout gets its results from a remote cache', async () => {
  const env = { ...IN_PROCESS, ...(await cacheServer()) };
  const first = await monorepo({ env }, { 'packages/blog/README.md': lines('[top](#nowhere)') });
  expect((await first.runTasks(['run-many', '-t', 'stale'])).tasks).toEqual(each(CHECKED, 'passed'));

  const second = cloneOf(first, { env });
  const { tasks, output } = await second.runTasks(['run-many', '-t', 'stale', '--output-style=static']);
  expect(tasks).toEqual(each(CHECKED, 'cached remotely'));
  expect(output).toContain('packages/blog/README.md:1:1');
  expect(second.git('status', '--porcelain')).toBe('');

  const stored = fs.readdirSync(path.join(second.root, REPORTS)).map((name) => second.read(`${REPORTS}/${name}`));
  expect(stored).toHaveLength(CHECKED.length);
  expect([output, ...stored].join('\n')).not.toContain(path.basename(first.root));
  const report = await reportOf(second, 'report');
  expect(verdicts(report)).toEqual(['2 BROKEN_REF anchor-missing packages/blog/README.md:1']);
  expect(report.hints).toEqual([]);
});

/** A branch with faults in four projects, whose base has the generated CI file. */
async function pullRequest(options, ...flags) {
  const workspace = await monorepo(options);
  expect((await workspace.nx(['g', 'nx-stale:ci-workflow', ...flags])).status).toBe(0);
  const base = workspace.commit();
  workspace.commit({
    'tools/agents/reviewer.template.md': lines('# Reviewer', '', 'Read the diff.'),
    'packages/lib/package.json': json({ name: 'lib', version: '2.0.0' }),
    'packages/lib/src/[id].ts': null,
  });
  return { workspace, base };
}

const shell = (workspace, script, env) =>
  workspace.run('bash', ['-eo', 'pipefail', '-c', script], { env: { ...IN_PROCESS, ...env } });

function copyReports(from, to) {
  if (from.exists(REPORTS)) fs.cpSync(path.join(from.root, REPORTS), path.join(to.root, REPORTS), { recursive: true });
}

test('two shards of the GitHub workflow together give the findings of one full run', async () => {
  const { workspace, base } = await pullRequest({ nx: 24, env: IN_PROCESS }, '--shards=2');
  const { jobs } = parse(workspace.read('.github/workflows/nx-stale.yml'));
  const step = (job, name) => jobs[job].steps.find((found) => found.name === name).run;

  const ran = [];
  for (const SHARD of ['1/2', '2/2']) {
    const runner = cloneOf(workspace);
    expect((await shell(runner, step('stale', 'Check'), { SHARD, NX_BASE: '' })).status).toBe(1);
    ran.push(fs.readdirSync(path.join(runner.root, REPORTS)));
    copyReports(runner, workspace);
  }
  expect(ran.flat()).toHaveLength(CHECKED.length);
  expect(new Set(ran.flat()).size).toBe(CHECKED.length);

  expect((await shell(workspace, step('report', 'Check history'))).status).toBe(0);
  const [merged, full] = [await reportOf(workspace, 'report'), await reportOf(workspace, 'check', '--published')];
  expect(merged.summary.blocking).toBe(4);
  expect(merged).toEqual(full);

  const annotated = await shell(workspace, step('report', 'Annotate'), { NX_BASE: base });
  expect(annotated.status).toBe(1);
  expect(annotated.stdout.match(/^::error /gm)).toHaveLength(4);

  const idle = cloneOf(workspace);
  const nothingChanged = { SHARD: '1/2', NX_BASE: idle.git('rev-parse', 'HEAD') };
  expect(await shell(idle, step('stale', 'Check'), nothingChanged)).toMatchObject({ status: 0, stdout: '' });
  expect(idle.exists(REPORTS)).toBe(false);
});

test('the GitLab jobs check what is affected in project mode, and leave a Code Quality report', async () => {
  const { workspace, base } = await pullRequest({ nx: 22, env: IN_PROCESS }, 'gitlab');
  const jobs = parse(workspace.read('.gitlab/nx-stale.yml'));
  const before = jobs['.nx-stale'].before_script.filter((line) => line !== 'npm ci');
  const runJob = (name) =>
    shell(workspace, [...before, ...jobs[name].script].join('\n'), {
      CI_PROJECT_DIR: workspace.root,
      CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
    });

  expect((await runJob('nx-stale')).status).not.toBe(0);
  const { status, output } = await runJob('nx-stale-report');
  expect(status).toBe(0);
  expect(output).toContain(`checked now, with no report in ${REPORTS}: blog\n`);
  const issues = JSON.parse(workspace.read(jobs['nx-stale-report'].artifacts.reports.codequality));
  expect(issues.filter(({ severity }) => !['info', 'minor'].includes(severity))).toHaveLength(4);
});
