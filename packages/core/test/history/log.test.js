import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { seeded } from '../../../../tools/testing/random.js';
import { repository, repositoryAt, temporaryFolder } from '../../../../tools/testing/repository.js';
import { openContext } from '../../src/engine/open.ts';
import { coAuthorsOf } from '../../src/history/co-authors.ts';
import { historyFault, historyOf } from '../../src/history/index.ts';
import { parseLog, readMark } from '../../src/history/log.ts';
import { pastFilesOf } from '../../src/history/past-files.ts';
import { parseRenames } from '../../src/history/renames.ts';

const open = async (root, options) => historyOf(await openContext({ root, ...options }));
const story = (history, file) => history.touchesOf(file).map(({ commit, change }) => `${change} ${commit.subject}`);

/** `a.md` changes on a branch and `b.md` on main; the merge itself adds `c.md`. */
function merged(dir = '') {
  const repo = repository();
  repo.commit({ [`${dir}a.md`]: 'a', [`${dir}b.md`]: 'b', 'top.txt': '' }, { message: 'first', daysAgo: 9 });
  repo.git('switch', '-qc', 'side');
  repo.commit({ [`${dir}a.md`]: 'a2' }, { message: 'side', daysAgo: 5 });
  repo.git('switch', '-q', 'main');
  repo.commit({ 'top.txt': '2' }, { message: 'elsewhere', daysAgo: 8 });
  repo.commit({ [`${dir}b.md`]: 'b2' }, { message: 'main', daysAgo: 7 });
  repo.git('merge', '-q', '--no-commit', 'side');
  repo.commit({ [`${dir}c.md`]: 'c' }, { message: 'merge' });
  return repo;
}

describe('the history of a path', () => {
  test('has its last commit, the commit that added it, and the co-authors', async () => {
    const repo = repository();
    const message = 'add\n\nCo-Authored-By: One <1@example.invalid>\nco-authored-by: Two <2@example.invalid>';
    const added = repo.commit({ 'cafe\u0301 \n\u0001.md': 'a' }, { message });
    const last = repo.commit({ 'cafe\u0301 \n\u0001.md': 'b' });
    const history = await open(repo.root);
    expect(history.addedIn('café \n\u0001.md')).toMatchObject({ id: added });
    const context = await openContext({ root: repo.root });
    const past = await pastFilesOf(context);
    expect(await Promise.all([added, last].map((id) => coAuthorsOf(context, past, { id })))).toEqual([
      ['One <1@example.invalid>', 'Two <2@example.invalid>'],
      [],
    ]);
    const time = Number(repo.git('log', '-1', '--format=%ct')) * 1000;
    expect(history.lastCommit('café \n\u0001.md')).toMatchObject({ id: last, time });
    expect(history.lastCommit('other.md')).toBeUndefined();
  });

  test.each(['', 'in side/'])('follows both sides of a merge, in the workspace "%s"', async (dir) => {
    const history = await open(path.join(merged(dir).root, dir));
    expect(['a.md', 'b.md', 'c.md'].map((file) => story(history, file))).toEqual([
      ['modified side', 'added first'],
      ['modified main', 'added first'],
      ['added merge'],
    ]);
    // The change on main is older than the one on the branch, whose author still never saw it.
    expect(history.commitsAfter(history.lastCommit('a.md'), 'b.md').map(({ subject }) => subject)).toEqual(['main']);
    expect(history.commitsAfter(history.head, 'b.md')).toEqual([]);
    expect(history.knows('top.txt')).toBe(dir === '');
  });

  test("does not depend on the user's git settings", async () => {
    const repo = merged('sub/');
    repo.git('mv', 'sub/a.md', 'sub/d.md');
    repo.commit({}, { message: 'déplacé' });
    repo.git('notes', 'add', '-m', 'a note');
    const stories = async () => {
      const history = await open(path.join(repo.root, 'sub'), { cache: false });
      return ['a.md', 'b.md', 'c.md', 'd.md'].map((file) => story(history, file));
    };
    const plain = await stories();
    repo.git('replace', '--graft', 'HEAD');
    const settings = `diff.renames=copies diff.relative=true diff.noprefix=true diff.orderFile=absent log.follow=true
      log.showRoot=false log.showSignature=true log.decorate=full log.diffMerges=first-parent color.ui=always
      format.pretty=oneline i18n.logOutputEncoding=ISO-8859-1 log.abbrevCommit=true`;
    for (const setting of settings.split(/\s+/)) repo.git('config', ...setting.split('='));
    expect(await stories()).toEqual(plain);
    expect(plain[3]).toEqual(['added déplacé']);
  });
});

describe('checkouts', () => {
  test('before the first commit, history is empty', async () => {
    const repo = repository();
    repo.write({ 'a.md': '' });
    const history = await open(repo.root);
    expect([history.head, history.lastCommit('a.md')]).toEqual([undefined, undefined]);
  });

  test('there is none outside git, in a shallow clone, or when it is switched off', async () => {
    const [repo, clone] = [merged(), temporaryFolder()];
    repo.git('clone', '-q', '--depth=1', `file://${repo.root}`, clone);
    const histories = [open(temporaryFolder()), open(clone), open(repo.root, { git: false })];
    expect(await Promise.all(histories)).toEqual([undefined, undefined, undefined]);
  });

  test('a clone without trees gives the reason, and fetches nothing', async () => {
    const [repo, clone] = [merged(), repositoryAt(temporaryFolder())];
    repo.git('config', 'uploadpack.allowFilter', 'true');
    repo.git('clone', '-q', '--filter=tree:0', `file://${repo.root}`, clone.root);
    const objects = clone.git('count-objects', '-v');
    const context = await openContext({ root: clone.root });
    expect([await historyOf(context), await historyFault(context)]).toEqual([undefined, expect.any(String)]);
    expect(clone.git('count-objects', '-v')).toBe(objects);
  });
});

test('a cache that was extended, rewritten or damaged answers as git does', async () => {
  const [random, repo, files] = [seeded(7), repository({ a: '', kept: '' }), ['a', 'b', 'c', 'd']];
  const edit = (step) => ({ [random.pick(files)]: random.chance(0.2) ? null : `${step}` });
  const steps = [
    (step) => repo.commit(edit(step), { message: `${step}`, daysAgo: random.below(5) }),
    (step) => repo.commit(edit(step), { message: `${step}`, daysAgo: random.below(5) }),
    (step) => repo.git('commit', '-q', '--amend', '--allow-empty', '-m', `${step}`),
    (step) => repo.git('switch', '-qc', `b${step}`, random.pick(repo.git('rev-list', '--all').split('\n'))),
    () => repo.git('merge', '-q', '--no-ff', '-s', 'ours', '--allow-unrelated-histories', '-m', 'merge', 'main'),
    () => repo.git('update-ref', 'refs/heads/main', 'HEAD'),
  ];
  const answers = (history) =>
    files.map((file) => history.touchesOf(file).map(({ commit, change }) => `${commit.id} ${change}`));
  for (let step = 0; step < 40; step += 1) {
    random.pick(steps)(step);
    const history = await open(repo.root);
    expect(answers(history), `step ${step}`).toEqual(answers(await open(repo.root, { cache: false })));
    const seen = history.lastCommit(random.pick(files)) ?? history.head;
    const unseen = repo.git('rev-list', 'HEAD', `^${seen.id}`);
    const commits = history.touchesOf('a').map(({ commit }) => commit);
    expect(history.commitsAfter(seen, 'a')).toEqual(commits.filter(({ id }) => unseen.includes(id)));
    const folder = path.join(repo.root, '.git/nx-stale');
    if (step % 13 === 5) for (const name of fs.readdirSync(folder)) fs.truncateSync(path.join(folder, name), 120);
    if (step % 13 === 9) repo.git('-c', 'gc.reflogExpireUnreachable=now', 'gc', '-q', '--prune=now');
  }
});

describe('the parser of the log', () => {
  const random = seeded(1);
  const text = () =>
    random.times(1 + random.below(4), () => random.pick(['\n', '\u0001', 'A', 'é', ' ', '/'])).join('');
  const STATUSES = { A: 'added', AA: 'added', M: 'modified', T: 'modified', AM: 'modified', DD: 'deleted' };
  const sample = () => {
    const entries = random.times(random.below(4), (index) => {
      const statuses = random.times(random.below(3), () => random.pick(Object.keys(STATUSES)));
      const paths = statuses.map(text);
      const entry = { id: `${index}`, parents: ['p', 'q'], seconds: index, subject: text(), paths };
      const body = statuses.map((status, at) => `${status}\0${paths[at]}\0`).join('');
      const output = `\u0001${index}\0p q\0${index}\0${entry.subject}\0${random.pick(['\n', '\0'])}${body}`;
      return { output, entry: { ...entry, changes: statuses.map((status) => STATUSES[status]) } };
    });
    return {
      output: entries.map(({ output }) => output).join(''),
      entries: entries.map(({ entry }) => entry),
    };
  };

  const inPieces = (output) => {
    const bytes = Buffer.from(output);
    const cut = random.below(bytes.length + 1);
    return [bytes.subarray(0, cut), bytes.subarray(cut)];
  };

  test('takes no path or subject for a header', () => {
    for (const { output, entries } of random.times(1000, sample)) {
      const log = parseLog(inPieces(output));
      expect(log.entries).toEqual(entries.map(({ paths: _paths, changes: _changes, ...entry }) => entry));
      const read = log.marks.flatMap(([file, marks]) => marks.map(readMark).map((it) => [it.index, file, it.change]));
      const written = entries.flatMap(({ paths, changes }, index) =>
        paths.map((file, at) => [index, file, changes[at]]),
      );
      expect(read.sort()).toEqual(written.sort());
    }
  });

  test('gives whole entries or names the fault, whatever the damage', () => {
    for (const { output } of random.times(2000, sample)) {
      const damaged = output.slice(0, random.below(output.length)) + text() + output.slice(random.below(output.length));
      const outcome = () => {
        try {
          const { entries, marks } = parseLog(inPieces(damaged));
          return `${marks.flatMap(([, all]) => all).every((mark) => readMark(mark).index in entries)}`;
        } catch (error) {
          return error.message;
        }
      };
      expect(outcome()).toMatch(/^true$|^the output of git log/);
    }
  });
});

describe('the parser of renames', () => {
  const record = (blob, from, to) => `:100644 100644 ${blob} same R100\0${from}\0${to}\0`;

  test('pairs files of one content by their folders', () => {
    const output = `c1\0${record('same', 'a/x/i.md', 'b/y/i.md')}${record('same', 'a/y/i.md', 'b/x/i.md')}`;
    expect(Object.fromEntries(parseRenames(output).get('c1'))).toEqual({
      'a/x/i.md': 'b/x/i.md',
      'a/y/i.md': 'b/y/i.md',
    });
  });

  test('takes no path for a header, and never throws on damage', () => {
    const random = seeded(2);
    const name = (index) => `${random.pick([':', '\n', 'c1', ' ', ':100644 '])}${index}`;
    for (let round = 0; round < 1000; round += 1) {
      const commits = random.times(3, (id) => [
        `c${id}`,
        new Map(random.times(random.below(3), (at) => [name(at), name(at)])),
      ]);
      const output = commits
        .map(([id, pairs]) => `${id}\0${[...pairs].map((pair) => record('old', ...pair)).join('')}`)
        .join('');
      expect(parseRenames(output)).toEqual(new Map(commits));
      expect(() => parseRenames(output.slice(random.below(40), random.below(output.length)))).not.toThrow();
    }
  });
});
