import { format } from 'oxfmt';
import { expect, test } from 'vitest';
import { json, lines, repository, verdicts } from '../../../../tools/testing/repository.js';
import { check } from '../../src/api/index.ts';

const [OPEN, BASE, DIVIDE, CLOSE] = ['<', '|', '=', '>'].map((mark) => mark.repeat(7));
const CONFLICT = lines(`${OPEN} HEAD`, 'a', DIVIDE, 'b', `${CLOSE} topic`);

const conflictsIn = async ({ root }) => verdicts(await check({ root, only: ['conflicts'] }));
const at = (...places) => places.map((place) => `1 VCS_CONFLICT_MARKER conflict ${place}`);

test.each([
  ['code', 'a.ts', CONFLICT, [1]],
  ['a file with no extension', 'Makefile', `all:\n${CONFLICT}`, [2]],
  ['a changelog', 'CHANGELOG.md', CONFLICT, [1]],
  ['two conflicts', 'a.json', CONFLICT + CONFLICT, [1, 6]],
  ['the diff3 style', 'a.ts', CONFLICT.replace(DIVIDE, `${BASE} base\nc\n${DIVIDE}`), [1]],
  ['CRLF and a BOM', 'a.ts', `\uFEFF${CONFLICT.replaceAll('\n', '\r\n')}`, [1]],
  ['UTF-16', 'a.rc', Buffer.from(`\uFEFF${CONFLICT}`, 'utf16le'), [1]],
  ['a conflict that cuts through a fence', 'a.md', lines(OPEN, '```js', DIVIDE, '```ts', CLOSE, 'x', '```'), [1]],
  ['both sides closing a fence', 'a.md', lines('```', OPEN, 'a', '```', 'A', DIVIDE, 'b', '```', 'B', CLOSE), [2]],
  ['an example in a code block', 'a.md', lines('````', '```', CONFLICT, '````'), []],
  ['an example in <pre>', 'a.md', lines('<details><pre>', '', CONFLICT, '</pre></details>'), []],
  ['a conflict between mentions of <pre>', 'a.md', lines('Use `<pre>`.', CONFLICT, 'End with `</pre>`.'), [2]],
  ['a reformatted example', 'a.md', lines('```', `${OPEN} HEAD`, DIVIDE, `${'> '.repeat(7)}topic`, '```'), []],
  ['a divider that became a heading', 'a.md', lines(`# ${OPEN} HEAD`, '', 'b', '', `${'> '.repeat(7)}topic`), [1]],
  ['a setext underline', 'a.md', lines('Title', DIVIDE), []],
  ['markers out of order', 'a.ts', lines(DIVIDE, OPEN, CLOSE), []],
  ['longer rules', 'a.txt', lines(`${OPEN}<`, DIVIDE, `${CLOSE}>`), []],
  ['indented markers', 'a.ts', CONFLICT.replace(/^/gm, ' '), []],
  ["an agent's edit", 'a.ts', lines(`${OPEN} SEARCH`, 'a', DIVIDE, 'b', `${CLOSE} REPLACE\`;`), []],
  ['a branch with a name like it', 'a.ts', CONFLICT.replace('topic', 'SEARCH-12'), [1]],
  ['a subject with such a word', 'a.ts', CONFLICT.replace('topic', '1a2b3c4 (users -> UPDATED schema)'), [1]],
  ['a binary file', 'a.bin', `\0\0\0\n${CONFLICT}`, []],
])('%s', async (_, name, content, found) => {
  expect(await conflictsIn(repository({ [name]: content }))).toEqual(at(...found.map((line) => `${name}:${line}`)));
});

test('a conflict is still one after a formatter has run', async () => {
  const between = (before, ours, theirs) =>
    lines(before, `${OPEN} HEAD`, ours, DIVIDE, theirs, `${CLOSE} 1a2b3c4 (Add b)`);
  const docs = {
    'list.md': between('- a', `- b\n${BASE} base\n- c`, '- d'),
    'prose.md': between('a', 'b\n\nc', 'd'),
    'quote.md': between('> a', '> b', '> c'),
    'table.md': between('| a |\n| - |', '| b |', '| c |'),
  };
  const repo = repository();
  for (const [name, text] of Object.entries(docs)) repo.write({ [name]: (await format(name, text)).code });
  expect(Object.keys(docs).filter((name) => repo.read(name).includes(CLOSE))).toEqual([]);
  expect(await conflictsIn(repo)).toEqual(at('list.md:2', 'prose.md:2', 'quote.md:2', 'table.md:3'));
});

test('a conflict is still one after a formatter has wrapped its lines', async () => {
  const conflict = (before, ours, theirs) => lines(before, `${OPEN} HEAD`, ours, DIVIDE, theirs, `${CLOSE} topic`, 'z');
  const docs = { 'list.md': conflict('- a', '- b', '- c'), 'prose.md': conflict('a', 'b', 'c') };
  const repo = repository({ 'told.md': lines(`Git writes ${OPEN} HEAD and ${DIVIDE} into the file.`) });
  for (const [name, text] of Object.entries(docs))
    repo.write({ [name]: (await format(name, text, { proseWrap: 'always' })).code });
  // Prettier, unlike the formatter here, joins the opener to the line before it.
  repo.write({ 'joined.md': lines(`- a ${OPEN} HEAD`, `- b ${DIVIDE}`, '- c', '', `${'> '.repeat(7)}topic z`) });
  expect(await conflictsIn(repo)).toEqual(at('joined.md:1', 'list.md:2', 'prose.md:2'));
});

test('a marker without its conflict advises, and can be suppressed', async () => {
  const repo = repository({
    'a.md': lines(
      '- a',
      `${BASE} parent of 1a2b3c4 (Add b)`,
      '',
      `${'> '.repeat(7)}topic`,
      '',
      '```',
      `${OPEN} HEAD`,
      '```',
    ),
    'b.ts': lines(`${OPEN} HEAD`, 'a', DIVIDE, 'b'),
    'c.yml': Buffer.from(`\uFEFF${CLOSE} Stashed changes\r\n`, 'utf16le'),
    'ignored.md': lines('<!-- nx-stale-ignore-next-line -->', `${CLOSE} topic`),
    'mail.txt': lines(`${CLOSE} On Monday, you wrote:`, BASE, DIVIDE),
  });
  expect(await conflictsIn(repo)).toEqual(
    ['a.md:2', 'a.md:4', 'b.ts:1', 'c.yml:1'].map((place) => `2 VCS_CONFLICT_MARKER leftover ${place}`),
  );
});

test('a real merge is found while it is in progress, as is an untracked file', async () => {
  const repo = repository({ 'a.ts': 'base\n' }, { 'a.ts': 'ours\n' });
  repo.git('checkout', '-q', '-b', 'topic', 'HEAD~');
  repo.commit({ 'a.ts': 'theirs\n' });
  expect(() => repo.git('merge', 'main')).toThrow(/merge/);
  repo.write({ 'new.ts': CONFLICT });
  expect(await conflictsIn(repo)).toEqual(at('a.ts:1', 'new.ts:1'));
});

test('no ignore file, comment or tier hides a conflict', async () => {
  const repo = repository({
    'a.md': `<!-- nx-stale-ignore-next-line -->\n${CONFLICT}`,
    '.nx-stale-ignore': 'a.md\n',
    '.agentteams-stale-ignore': 'a.md\n',
  });
  expect(await conflictsIn(repo)).toEqual(at('a.md:2'));
  repo.write({ 'nx-stale.json': json({ tiers: { conflict: 0 } }) });
  await expect(conflictsIn(repo)).rejects.toThrow('"tiers.conflict" is not a code or reason that can be moved');
});

test('a kept search follows edits, staging, commits and a return to an earlier commit', async () => {
  const repo = repository({ 'a.ts': CONFLICT, 'b.ts': 'b\n', 'c.ts': 'c\n' });
  repo.write({ 'a.ts': 'resolved\n' });
  expect(await conflictsIn(repo)).toEqual([]);
  repo.git('checkout', 'a.ts');
  repo.write({ 'b.ts': CONFLICT });
  expect(await conflictsIn(repo)).toEqual(at('a.ts:1', 'b.ts:1'));
  repo.git('add', 'b.ts');
  expect(await conflictsIn(repo)).toEqual(at('a.ts:1', 'b.ts:1'));
  repo.commit({ 'a.ts': null, 'c.ts': CONFLICT });
  expect(await conflictsIn(repo)).toEqual(at('b.ts:1', 'c.ts:1'));
  repo.git('reset', '-q', '--hard', 'HEAD~');
  expect(await conflictsIn(repo)).toEqual(at('a.ts:1'));
});
