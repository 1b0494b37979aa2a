import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { learn } from './learn';
import { calibrateLibrary, refreshLibrary } from './library';
import { reembed } from './reembed';
import { cacheSettings } from './settings';

/** Every process keeps a copy: a worker to plan from, and a web process to preview from. */
export function startPlanCache(platform: Platform): void {
  if (!cacheSettings(platform).enabled) return;
  const stopping = new AbortController();
  // A loop of its own, so that a long calibration never delays an eviction or an erasure.
  const calibrate = repeat(platform, 'plan cache calibration', 60_000, () =>
    calibrateLibrary(platform, stopping.signal),
  );
  const refresh = repeat(platform, 'plan cache', 1000, () => refreshLibrary(platform).then(calibrate));
  platform.closers.add(platform.bus.subscribe('plan_cache', refresh));
  platform.closers.add(() => stopping.abort());
}

/** `fold` notes what runs have to teach. */
export function startLearningPlans(platform: Platform, fold: (platform: Platform) => Promise<void>): void {
  if (!cacheSettings(platform).enabled) return;
  const again = repeat(platform, 'plan cache learning', 1000, async () => {
    await fold(platform);
    const more = [await learn(platform), await reembed(platform)];
    if (more.includes(true)) again();
  });
}
