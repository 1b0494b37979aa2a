import { defineConfig } from '@playwright/test';

const FIRST_HALF = '[a-p]*.spec.ts';

export default defineConfig({
  testDir: 'e2e',
  // Each half has a demo of its own, which its tests share in a fixed order. Some restart it.
  workers: 2,
  projects: [
    { name: 'a-p', testMatch: FIRST_HALF, workers: 1 },
    { name: 'q-z', testIgnore: FIRST_HALF, workers: 1 },
  ],
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    actionTimeout: 20_000,
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
    reducedMotion: 'reduce',
    launchOptions: { executablePath: process.env.CHROMIUM_PATH || undefined, args: ['--disable-gpu'] },
  },
});
