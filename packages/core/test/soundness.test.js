// No false green: after any edit, what a cache or `nx affected` would leave alone has the verdict that it had.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { editExamples, fillWithExamples } from '../../../tools/testing/random-examples.js';
import { editAtRandom, fillAtRandom } from '../../../tools/testing/random-workspace.js';
import { seeded } from '../../../tools/testing/random.js';
import { repository, temporaryFolder } from '../../../tools/testing/repository.js';
import { contextOn } from '../src/engine/open.ts';
import { deriveContext } from '../src/context/context.ts';
import { ParsedFiles } from '../src/markdown/parsed-files.ts';
import { loadNativeParser } from '../src/markdown/parser.ts';
import { check, openSession, UsageError } from '../src/api/index.ts';
import { FEATURES } from '../src/engine/registry.ts';
import { ResultStore } from '../src/engine/store/index.ts';
import { runChecks } from '../src/engine/run.ts';
import { createNodes } from '../../nx/src/plugin.ts';
import { listTasks, runTask } from '../../nx/src/tasks/tasks.ts';
import { ownerOf } from '../src/workspace/projects.ts';
import { walkTree } from '../src/workspace/walk.ts';

// The declared checks start other programs, so they have shorter walks of their own.
const CACHED_CHECKS = FEATURES.filter(({ passes }) => passes.some(({ cost }) => cost === 'recorded')).map(
  ({ id }) => id,
);
const SCALE = Number(process.env.SCALE ?? 1);

// Parsing is not what this test is about, so every step shares the parsed docs.
let parsed;

async function observe(tree, store, only) {
  const opened = await contextOn(tree, { recording: true, only }, (parser) => (parsed ??= new ParsedFiles(parser)));
  const context = { ...opened, store };
  store.refresh(context);
  const tasks = new Map();
  for (const task of await listTasks(context))
    tasks.set(task.project?.name, { ...task, ...(await runTask(context, task)) });
  const whole = deriveContext(context, { settings: { git: false } });
  // The compiler's verdicts are kept among the parsed files.
  if (only.includes('examples')) whole.parsed = new ParsedFiles(await loadNativeParser());
  const contents = new Map(tree.paths.map((file) => [file, `${tree.kindOf(file)} ${tree.source.read(file)}`]));
  return {
    context,
    tasks,
    contents,
    whole: await runChecks(whole, {
      diagnose: false,
      scopeOf: ({ cost }, scope) => (cost === 'history' ? undefined : scope),
    }),
  };
}

const changedPaths = (before, after) =>
  [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));

const matchers = new Map();

function matchesAny(globs, path) {
  return globs.some((glob) => {
    if (!matchers.has(glob)) matchers.set(glob, picomatch(glob, { dot: true }));
    return matchers.get(glob)(path);
  });
}

function isSelected({ project, patterns, ownPatterns }, changed, { workspace }) {
  const own = changed.filter((path) => project && ownerOf(workspace, path)?.root === project.root);
  const fromProject = (path) => (project.root === '.' ? path : path.slice(project.root.length + 1));
  return (
    changed.some((path) => matchesAny(patterns, path)) || own.some((path) => matchesAny(ownPatterns, fromProject(path)))
  );
}

const sorted = (findings) => findings.map((finding) => JSON.stringify(finding)).sort();

/** Edits one workspace step by step, and returns how often each outcome was met. */
async function walk({ root, seed, steps, list, only = CACHED_CHECKS, fill = fillAtRandom, edit = editAtRandom }) {
  const random = seeded(seed);
  fill(root, random);
  const store = new ResultStore();
  const reportsByDigest = new Map();
  const seen = { verdictChanged: 0, leftOut: 0, cacheHits: 0 };
  let before = await observe(await list(), store, only);
  for (let step = 1; step <= steps; step += 1) {
    const where = `seed ${seed}, step ${step}: ${edit(root, random)}`;
    const after = await observe(await list(), store, only).catch((error) => {
      // A doc was renamed over the config, say. The plugin then fails the run, which is no green.
      if (!(error instanceof UsageError)) throw error;
    });
    if (!after) continue;
    const changed = changedPaths(before.contents, after.contents);
    const fromTasks = [...after.tasks.values()].flatMap(({ report }) => report.findings);
    expect([...new Set(sorted(fromTasks))], where).toEqual(sorted(after.whole.findings));

    for (const [name, task] of after.tasks) {
      const key = `${name} ${task.digest}`;
      seen.cacheHits += Number(reportsByDigest.has(key));
      expect(task.report, `${where}: the digest of ${name}`).toEqual(reportsByDigest.get(key) ?? task.report);
      reportsByDigest.set(key, task.report);

      const earlier = before.tasks.get(name)?.report.findings ?? [];
      seen.verdictChanged += Number(JSON.stringify(earlier) !== JSON.stringify(task.report.findings));
      if (isSelected(task, changed, after.context)) continue;
      seen.leftOut += 1;
      expect(task.report.findings, `${where}: ${name} is not selected`).toEqual(earlier);
    }
    before = after;
  }
  return seen;
}

test(
  'over a thousand edits, the store, digests and inputs follow every verdict',
  { timeout: 600_000 * SCALE },
  async () => {
    const totals = { verdictChanged: 0, leftOut: 0, cacheHits: 0 };
    for (let seed = 1; seed <= 24 * SCALE; seed += 1) {
      const root = temporaryFolder();
      // Without git, a file that becomes ignored leaves the tree, as it does in the commit that untracks it.
      const seen = await walk({ root, seed, steps: 50, list: () => walkTree(root) });
      for (const name of Object.keys(totals)) totals[name] += seen[name];
    }
    // Selecting everything, or hitting nothing, would pass the assertions above too.
    expect(Math.min(...Object.values(totals))).toBeGreaterThan(400);
  },
);

test('they follow the verdicts of the compiler too', { timeout: 600_000 * SCALE }, async () => {
  for (let seed = 1; seed <= SCALE; seed += 1) {
    const root = temporaryFolder();
    const examples = { only: ['examples'], fill: fillWithExamples, edit: editExamples };
    const seen = await walk({ root, seed, steps: 40, list: () => walkTree(root), ...examples });
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(5);
  }
});

/** Every file on disk, ignored ones too, as a watcher would see them. */
function diskOf(root) {
  const { paths, source } = walkTree(root, { includeIgnored: true });
  return new Map(paths.map((file) => [file, `${source.entries.get(file)} ${source.read(file)}`]));
}

test(
  'in git, with history, the stored results and two long-lived sessions equal a fresh run',
  { timeout: 600_000 * SCALE },
  async () => {
    const only = FEATURES.filter(({ passes, option }) => !option && passes.some(({ cost }) => cost !== 'declared')).map(
      ({ id }) => id,
    );
    const outcomeOf = (run) =>
      run.catch((error) => (error instanceof UsageError ? error.message : Promise.reject(error)));
    for (let seed = 1001; seed <= 1000 + 2 * SCALE; seed += 1) {
      const random = seeded(seed);
      const repo = repository();
      const options = { root: repo.root, only };
      repo.write({ '.git/info/exclude': 'node_modules\n' });
      fillAtRandom(repo.root, random);
      repo.commit();
      const [pushed, polling] = [openSession({ ...options, cache: false }), openSession({ ...options, cache: false })];
      let disk = diskOf(repo.root);
      for (let step = 1; step <= 16; step += 1) {
        const where = `seed ${seed}, step ${step}: ${editAtRandom(repo.root, random)}`;
        const before = disk;
        disk = diskOf(repo.root);
        const changed = changedPaths(before, disk);
        if (random.chance(0.4)) changed.push(repo.commit() && '.git');
        const [fresh, ...others] = await Promise.all(
          [
            check({ ...options, cache: false }),
            check(options),
            polling.check(),
            pushed.update({ changed }).then(({ report }) => report),
          ].map(outcomeOf),
        );
        for (const [index, other] of others.entries()) expect(other, `${where}: run ${index}`).toEqual(fresh);

        // One doc takes another's text in an editor, which is then closed without saving.
        const docs = walkTree(repo.root).paths.filter(
          (file) => file.endsWith('.md') && disk.get(file).startsWith('file'),
        );
        if (step % 4 > 0 || docs.length === 0) continue;
        const [doc, text] = [random.pick(docs), fs.readFileSync(path.join(repo.root, random.pick(docs)))];
        const edited = await outcomeOf(pushed.update({ unsaved: [[doc, String(text)]] }).then(({ report }) => report));
        expect(edited, `${where}: unsaved ${doc}`).toEqual(
          await outcomeOf(check({ ...options, cache: false, edits: new Map([[doc, text]]) })),
        );
        await outcomeOf(pushed.update({ unsaved: [[doc, undefined]] }));
      }
    }
  },
);

test("the plugin's kept graph equals one that is inferred anew", { timeout: 600_000 * SCALE }, async () => {
  for (let seed = 2001; seed <= 2000 + SCALE; seed += 1) {
    const random = seeded(seed);
    const repo = repository();
    repo.write({ '.git/info/exclude': 'node_modules\n' });
    fillAtRandom(repo.root, random);
    repo.commit();
    const [cache, aside] = ['nx-stale', 'aside'].map((name) => path.join(repo.root, '.git', name));
    const infer = () => createNodes[1](['nx.json'], undefined, { workspaceRoot: repo.root, nxJsonConfiguration: {} });
    await infer();
    for (let step = 1; step <= 30; step += 1) {
      const where = `seed ${seed}, step ${step}: ${editAtRandom(repo.root, random)}`;
      // The command shares the store, and may be the first to see an edit.
      if (random.chance(0.3)) await check({ root: repo.root, git: false, only: CACHED_CHECKS }).catch(() => {});
      // The graph is kept only when its files are older than the clock's last tick.
      await setTimeout(30);
      const kept = await infer();
      fs.renameSync(cache, aside);
      expect(kept, where).toEqual(await infer());
      fs.rmSync(cache, { recursive: true, force: true });
      fs.renameSync(aside, cache);
    }
  }
});
