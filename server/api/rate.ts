import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Caller } from '../access/caller';
import { Refusal } from '../domain/errors';
import { parseSettings, wholeNumber } from '../platform/config';
import { perPlatform } from '../platform/platform';

const settingsSchema = z.object({ SIGNALBOX_RATE_LIMIT: wholeNumber(1, 1_000_000).default(2000) });

/** A caller who has been quiet may use this much of their allowance at once. */
const BURST_MS = 5000;

/** Says whether a request at `now` fits. Each one takes up `1 / perSecond`, and a caller may run a burst ahead. */
export function rateLimiter(perSecond: number): (callerId: string, now: number) => boolean {
  const paidUntil = new LRUCache<string, number>({ max: 10_000 });
  return (callerId, now) => {
    const until = Math.max(paidUntil.get(callerId) ?? now, now) + 1000 / perSecond;
    if (until > now + BURST_MS) return false;
    paidUntil.set(callerId, until);
    return true;
  };
}

/** Each process counts for itself, so that a request costs no query. */
export const rateLimit = perPlatform(({ config }) => {
  const perSecond = parseSettings(settingsSchema, config.environment).SIGNALBOX_RATE_LIMIT;
  return { perSecond, admits: rateLimiter(perSecond) };
});

export function withinRate(caller: Caller): Caller {
  const { perSecond, admits } = rateLimit(caller.platform);
  if (admits(caller.principal.id, Math.floor(performance.now()))) return caller;
  throw new Refusal('rate_limited', `The limit is ${perSecond} requests a second. Try again shortly.`);
}
