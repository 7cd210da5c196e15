// npm leaves out a package's native binary when optional dependencies are omitted, or the lockfile lacks the platform.
import { expect, test, vi } from 'vitest';
import { repository } from '../../../../tools/testing/repository.js';
import { check } from '../../src/api/index.ts';

// As in the bundle, the library fails when its name is first used.
vi.mock('oxc-parser', () => ({
  get parseSync() {
    throw new Error('Cannot find native binding.');
  },
}));

test('a site whose config needs the parser ends the run, and the installation is blamed', async () => {
  const { root } = repository({ '.vitepress/config.ts': 'export default {};', 'index.md': '[a](/gone)\n' });
  await expect(check({ root })).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringMatching(/^oxc-parser.* cannot be loaded.*optional dependencies/),
  });
});

test('a workspace without scripts is checked as ever', async () => {
  const { summary } = await check({ root: repository({ 'README.md': '[a](gone.md)\n' }).root });
  expect(summary.blocking).toBe(1);
});
