// A large index is compared through a copy.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { lines, repository, verdicts } from '../../../../tools/testing/repository.js';
import { check } from '../../src/api/index.ts';
import { secondsShowEveryEdit } from '../../src/git/same-second.ts';

const CONFLICT = lines(`${'<'.repeat(7)} a`, '='.repeat(7), `${'>'.repeat(7)} b`);

test("edits in the index's own second are seen, a damaged copy is not used, and the index stays as it is", async () => {
  const filler = Array.from({ length: 900 }, (_, index) => [`${'long-name-'.repeat(20)}${index}`, '']);
  const repo = repository({
    ...Object.fromEntries(filler),
    'a.md': '[b](b.txt) [c](c.txt)',
    'b.txt': '',
    'c.txt': '',
    'd.txt': 'x'.repeat(CONFLICT.length),
  });
  const [index, folder] = ['index', 'nx-stale'].map((name) => path.join(repo.root, '.git', name));
  const before = fs.readFileSync(index);
  const run = async (cache) =>
    verdicts(await check({ root: repo.root, only: ['links', 'conflicts'], git: false, cache }));
  expect(await run(true)).toEqual([]);

  fs.writeFileSync(path.join(repo.root, 'd.txt'), CONFLICT);
  repo.write({ 'b.txt': null, 'c.txt': { symlink: 'gone.txt' } });
  const broken = [...Array(2).fill('1 BROKEN_REF target-missing a.md:1'), '1 VCS_CONFLICT_MARKER conflict d.txt:1'];
  expect([await run(true), await run(false)]).toEqual([broken, broken]);

  const [copy] = fs.readdirSync(folder).filter((name) => name.startsWith('index-'));
  fs.truncateSync(path.join(folder, copy), 5000);
  expect(await run(true)).toEqual(broken);
  expect(fs.readFileSync(index).equals(before)).toBe(true);
});

/** An index of two files that were written half a second into the same second as it. */
function indexInOneSecond(...setUp) {
  const repo = repository();
  const second = Math.floor(Date.now() / 1000) - 10;
  const write = (name, text, time) => {
    fs.writeFileSync(path.join(repo.root, name), text);
    fs.utimesSync(path.join(repo.root, name), time, time);
  };
  for (const name of ['a.md', 'é b.md']) write(name, 'one', second + 0.5);
  repo.git('add', '-A');
  for (const args of setUp) repo.git(...args);
  const index = fs.readFileSync(path.join(repo.root, '.git/index'));
  const isShown = (written = 0.75, bytes = index) => secondsShowEveryEdit(repo.root, bytes, (second + written) * 1000);
  return { repo, index, second, write, isShown };
}

test('files that nothing has touched since the index need no reading', () => {
  expect(indexInOneSecond().isShown()).toBe(true);
  expect(indexInOneSecond(['update-index', '--skip-worktree', 'a.md']).isShown()).toBe(true);
});

test.each([
  ['later in the same second', 0.875, false],
  ['with its old time put back', 0.5, false],
  ['in a later second, which git sees itself', 3, true],
])('a file that is edited %s', (_when, time, expected) => {
  const { second, write, isShown } = indexInOneSecond();
  write('é b.md', 'two', second + time);
  expect(isShown()).toBe(expected);
});

test('a file from the last tick of the clock is told by its content', () => {
  const { repo, index, isShown } = indexInOneSecond();
  const ofOtherContent = Buffer.from(index);
  ofOtherContent[index.indexOf(repo.git('rev-parse', ':a.md'), 0, 'hex')] ^= 1;
  expect([isShown(0.5), isShown(0.5, ofOtherContent)]).toEqual([true, false]);
});

test.each([['--index-version=4'], ['--split-index']])('an index of another layout is left to git: %s', (flag) => {
  expect(indexInOneSecond(['update-index', ...flag.split('=')]).isShown()).toBe(false);
});
