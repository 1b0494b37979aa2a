import { expect } from 'vitest';
import { foldPlanning } from '../insights/plan-cache/fold';
import { learn } from '../planning/cache/learn';
import { calibrateLibrary, refreshLibrary } from '../planning/cache/library';

/** Resolves once the cache has learned from every run that has ended, and serves from what it learned. */
export async function cacheCaughtUp(platform) {
  await foldPlanning(platform);
  await expect.poll(() => learn(platform).then(() => platform.db.templateNews.count())).toBe(0);
  await refreshLibrary(platform);
  await calibrateLibrary(platform);
}
