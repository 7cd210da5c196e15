import { expect, test } from 'vitest';
import { repositoryAt, temporaryFolder } from '../../../tools/testing/repository.js';

function shard(part, input) {
  const { status, stdout, stderr } = repositoryAt(temporaryFolder()).cli(['shard', part], { input });
  return { status, stdout, stderr };
}

test('each project is in one shard, together with its -refs project', () => {
  const names = ['a', '@acme/b', 'c', 'd e', 'f', 'g', 'h'].flatMap((name) => [name, `${name}-refs`]);
  const parts = ['1/3', '2/3', '3/3'].map((part) => shard(part, JSON.stringify(names)).stdout.trim().split(','));
  expect(parts.flat().sort()).toEqual(names.sort());
  for (const part of parts) expect(part.filter((name) => !part.includes(name.replace('-refs', '')))).toEqual([]);
});

test('an empty list gives an empty shard', () => {
  expect(shard('1/2', '[]\n')).toEqual({ status: 0, stdout: '', stderr: '' });
});

test.each([
  ['0/2', '[]', '"0/2" is not a shard'],
  ['3/2', '[]', '"3/2" is not a shard'],
  ['/', '[]', '"/" is not a shard'],
  ['1/2', '', 'standard input must be a JSON list'],
  ['1/2', ' NX   Failed to process project graph', 'standard input must be a JSON list'],
])('%s of %j exits 2', (part, input, message) => {
  expect(shard(part, input)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});
