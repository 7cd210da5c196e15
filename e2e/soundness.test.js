// Random edits under real Nx. The engine's own property test takes thousands of steps; this takes a few.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openContext } from '../packages/core/src/context.ts';
import { reportPath } from '../packages/core/src/task-reports/files.ts';
import { runTasks } from '../packages/core/src/tasks.ts';
import { editAtRandom, fillAtRandom } from '../tools/testing/random-workspace.js';
import { seeded } from '../tools/testing/random.js';
import { json, repository, verdicts } from '../tools/testing/repository.js';
import { nxWorkspace } from './support/workspace.js';

const STEPS = Number(process.env.SOUNDNESS_STEPS ?? 6);
const EDITS_PER_STEP = 2;

/** Edits are made in a bare folder, where they cannot hit Nx's own files, and then copied over. */
function mirror(source, workspace, rootManifest) {
  const listed = (repo) => repo.git('ls-files', '-z').split('\0').filter(Boolean);
  const before = listed(source);
  // A file that is tracked and then ignored is hidden from Nx: that limit has its own test.
  source.git('rm', '-rq', '--cached', '--ignore-unmatch', '.');
  source.git('add', '-A');
  const after = listed(source);
  for (const file of before.filter((name) => !after.includes(name))) fs.rmSync(path.join(workspace.root, file));
  for (const file of after) {
    const from = path.join(source.root, file);
    let content = fs.lstatSync(from).isSymbolicLink() ? { symlink: fs.readlinkSync(from) } : fs.readFileSync(from);
    if (file === 'package.json') content = json({ ...rootManifest, ...JSON.parse(content) });
    if (file === '.gitignore') content = `${content}node_modules\n.nx\n`;
    if (content.symlink || !workspace.exists(file) || workspace.read(file) !== String(content))
      workspace.write({ [file]: content });
  }
  workspace.commit();
}

/** The true findings of each task, from an engine with no cache. */
async function truthOf({ root }) {
  const results = await runTasks(await openContext({ root, recording: true, cache: false }));
  return new Map(
    results.map(({ project, report }) => [
      `${project?.name ?? 'workspace-docs'}:stale`,
      { file: reportPath(project?.root), findings: verdicts(report) },
    ]),
  );
}

test.each([
  { nx: 24, daemon: true, seed: 1 },
  { nx: 24, daemon: false, seed: 2 },
  { nx: 22, daemon: true, seed: 3 },
  { nx: 22, daemon: false, seed: 4 },
])('Nx $nx, daemon $daemon: affected and the cache give the verdicts of an uncached run', async ({ seed, ...host }) => {
  const random = seeded(seed);
  const source = repository();
  const workspace = await nxWorkspace({}, host);
  const rootManifest = JSON.parse(workspace.read('package.json'));
  fillAtRandom(source.root, random);
  // Random docs are mostly broken, and Nx caches only what passes. So each task passes, and its report is compared.
  const run = (...args) => workspace.runTasks([...args, '-t', 'stale', '--failOn=never']);
  mirror(source, workspace, rootManifest);
  await run('run-many');
  let truth = await truthOf(workspace);
  const outcomes = new Set();

  for (let step = 1; step <= STEPS; step += 1) {
    const edits = `step ${step}: ${random.times(EDITS_PER_STEP, () => editAtRandom(source.root, random)).join('; ')}`;
    mirror(source, workspace, rootManifest);
    const before = truth;
    truth = await truthOf(workspace);
    const changed = [...truth.keys()].filter(
      (id) => String(truth.get(id).findings) !== String(before.get(id)?.findings ?? []),
    );
    const affected = await run('affected', '--base=HEAD~1', '--head=HEAD');
    expect(affected.status, `${edits}\n${affected.output}`).toBe(0);
    expect(Object.keys(affected.tasks), edits).toEqual(expect.arrayContaining(changed));

    fs.rmSync(path.join(workspace.root, '.nx-stale/reports'), { recursive: true });
    const { tasks } = await run('run-many');
    for (const outcome of Object.values(tasks)) outcomes.add(outcome);
    for (const [id, { file, findings }] of truth) {
      expect(verdicts(JSON.parse(workspace.read(file)).report), `${edits}: ${id}`).toEqual(findings);
    }
  }
  expect(outcomes).toContain('cached');
});
