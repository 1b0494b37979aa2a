import type { Topic } from './bus';
import { perPlatform, type Platform } from './platform';

export const MAX_AGE_MS = 1000;

/**
 * An in-process copy of shared rows, which keeps them off the per-step path. It is at most a second
 * old, is dropped by a hint on `topic`, and is never older than `notBefore`. `load` gets the copy
 * before, so that it can keep what has not changed. Never read a view inside a transaction.
 */
export function view<T>(
  topic: Topic,
  load: (platform: Platform, previous: T | undefined) => Promise<T>,
): (platform: Platform, notBefore?: number) => Promise<T> {
  const cacheOf = perPlatform((platform) => {
    const cache: { loadedAt: number; value?: Promise<T>; previous?: T } = { loadedAt: 0 };
    platform.bus.subscribe(topic, () => (cache.loadedAt = 0));
    return cache;
  });

  return (platform, notBefore = 0) => {
    const cache = cacheOf(platform);
    const now = Date.now();
    if (cache.value && cache.loadedAt >= Math.max(now - MAX_AGE_MS, Math.min(notBefore, now)))
      return cache.value;
    cache.loadedAt = now;
    cache.value = load(platform, cache.previous).then(
      (value) => (cache.previous = value),
      (error: unknown) => {
        cache.loadedAt = 0;
        throw error;
      },
    );
    return cache.value;
  };
}
