import { foldPlanning } from '../insights/plan-cache/fold';
import { learn } from '../planning/cache/learn';
import { calibrateLibrary, refreshLibrary } from '../planning/cache/library';
import type { Platform } from '../platform/platform';

/** Does at once what the background would within seconds: learns from the runs that have ended, and serves from it. */
export async function cacheCaughtUp(platform: Platform): Promise<void> {
  await foldPlanning(platform);
  while (await learn(platform));
  await refreshLibrary(platform);
  await calibrateLibrary(platform);
}
