import { expect, test } from 'vitest';
import { json } from '../tools/testing/repository.js';
import { nxWorkspace } from './support/workspace.js';

test('the fix generator previews, repairs a move, and can be undone', async () => {
  const [README, OLD] = ['packages/shop/README.md', '[a](../../docs/a.md)\n'];
  const workspace = await nxWorkspace({
    'packages/shop/project.json': json({ name: 'shop' }),
    [README]: OLD,
    'docs/a.md': '# A\n',
  });
  workspace.git('mv', 'docs', 'manual');

  const preview = await workspace.nx(['g', 'nx-stale:fix', '--dry-run']);
  expect([preview.output, workspace.read(README)]).toEqual([expect.stringContaining(`UPDATE ${README}`), OLD]);
  const { status, output } = await workspace.nx(['g', 'nx-stale:fix', 'packages/shop']);
  expect([status, workspace.read(README)], output).toEqual([0, '[a](../../manual/a.md)\n']);
  expect([(await workspace.nxStale(['restore'])).status, workspace.read(README)]).toEqual([0, OLD]);
});
