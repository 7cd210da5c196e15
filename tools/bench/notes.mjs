// Grades generated notes at two sizes. Run it alone with `node tools/bench/notes.mjs`, after a build.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const SIZES = [1300, 13_000];
const RUNS = 3;
const PROSE = 'The plan was carried out, and its status is in the report that follows.\n'.repeat(12);

/**
 * Folders of thirteen notes. Eleven reports cite each other in a ring, by link, wikilink and name, and all cite a
 * twelfth, which a script cites too. The thirteenth has one name in every folder, and a bare mention of it in each.
 */
function* filesOf(count) {
  for (let set = 0; set < count / 13; set++) {
    const name = (index) => `REPORT_${set}_${index}`;
    for (let index = 0; index < 11; index++) {
      const next = name((index + 1) % 11);
      const citation = [`[next](${next}.md)`, `[[${next}]]`, `See ${next}.md`][index % 3];
      yield [`work/${set}/${name(index)}.md`, `# Report\n\n${PROSE}\n${citation}, ${name(11)} and HANDOFF.md\n`];
    }
    yield [`work/${set}/${name(11)}.md`, `# Result ${set}\n\n${PROSE}`];
    yield [`work/${set}/HANDOFF.md`, `# Handoff ${set}\n\n${PROSE}`];
    yield [`scripts/run-${set}.py`, `# see work/${set}/${name(11)}.md\n`];
  }
}

function generate(root, count) {
  const date = new Date(Date.now() - 100 * 86_400_000).toISOString();
  const env = { ...process.env, GIT_CONFIG_GLOBAL: os.devNull, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const settings = ['user.name=bench', 'user.email=bench@example.invalid', 'gc.auto=0', 'maintenance.auto=false'];
  const git = (...args) =>
    execFileSync('git', [...settings.flatMap((pair) => ['-c', pair]), ...args], { cwd: root, env });
  for (const [name, text] of filesOf(count)) {
    fs.mkdirSync(path.join(root, path.dirname(name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
  git('init', '-q');
  git('add', '-A');
  git('commit', '-q', '-m', 'notes');
}

/** The quickest of a few runs of the whole command, with no cache. */
function secondsFor(count) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'nx-stale-notes-'));
  try {
    generate(root, count);
    const times = Array.from({ length: RUNS }, () => {
      const start = performance.now();
      const output = execFileSync(process.execPath, [CLI, 'notes', '--json', '--no-cache'], {
        cwd: root,
        maxBuffer: 2 ** 28,
      });
      const seconds = (performance.now() - start) / 1000;
      const { island, stale } = JSON.parse(output).summary;
      if (stale !== count / 13 || island !== count - stale)
        throw new Error(`${island} in islands and ${stale} stale is wrong`);
      return seconds;
    });
    return Math.min(...times);
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}

/** Returns `{ small, large, ratio }`, where each size is `{ notes, seconds }`. */
export function benchmarkNotes() {
  const [small, large] = SIZES.map((notes) => ({ notes, seconds: secondsFor(notes) }));
  return { small, large, ratio: large.seconds / small.seconds };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(benchmarkNotes());
