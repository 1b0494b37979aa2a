import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@/': `${import.meta.dirname}/` } },
  test: {
    include: ['{server,components,examples,bench}/**/*.test.ts'],
    globalSetup: 'server/testing/global-setup.ts',
    setupFiles: 'server/testing/keep-compiled.ts',
    testTimeout: 90_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 50 } },
    // A test spends about a third of its time waiting for background work.
    maxWorkers: 3,
    // Each file has a product of its own, and loading the modules again for each would take a quarter of the time.
    isolate: false,
  },
});
