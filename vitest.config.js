import { defineConfig } from 'vitest/config';

const shared = { setupFiles: ['tools/testing/environment.js'], unstubEnvs: true };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { ...shared, name: 'unit', include: ['packages/*/test/**/*.test.js'], testTimeout: 120_000 } },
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
