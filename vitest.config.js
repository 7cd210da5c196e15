import { defineConfig } from 'vitest/config';

const shared = { setupFiles: ['tools/testing/environment.js'], unstubEnvs: true };
const SOUNDNESS = 'packages/core/test/soundness.test.js';

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      // Projects start in the order of their names. This one is long, and must not be left to run alone at the end.
      { test: { ...shared, name: 'soundness', include: [SOUNDNESS] } },
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['packages/*/test/**/*.test.js'],
          exclude: [SOUNDNESS],
          testTimeout: 120_000,
        },
      },
      {
        test: {
          ...shared,
          name: 'e2e',
          include: ['e2e/**/*.test.js'],
          globalSetup: ['e2e/support/global-setup.js'],
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
