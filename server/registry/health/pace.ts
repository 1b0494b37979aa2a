import { retryAfterMs } from '../../a2a/client';
import { VITALS_HEADER } from '../../a2a/extension';
import type { Exchange } from '../../a2a/wire';
import { vitalsSchema, type Vitals } from '../../domain/agent-health';
import { perPlatform, type Platform } from '../../platform/platform';

const DEFAULT_REST_MS = 5000;
const MAX_REST_MS = 60_000;
/** The weight of the newest call in each running average. */
const SMOOTHING = 0.3;

/** How an instance is doing this second. It moves too fast for the registry view, so it is changed in place. */
export interface Pace {
  /** What this process has seen of its own calls. */
  seen: { latencyMs: number; errorRate: number; at: number } | null;
  /** What the instance last said, to any process. */
  said: (Vitals & { at: number }) | null;
  /** Until when it has asked to be left alone. */
  restUntil: number;
  observe(exchange: Exchange): void;
}

/** By instance id. `unshared` holds those whose vitals came in a header that other processes have not seen. */
export const paces = perPlatform(() => ({ all: new Map<string, Pace>(), unshared: new Set<string>() }));

/** Reads `latencyMs=120, errorRate=0.02, freeCapacity=8`. */
export function parseVitalsHeader(header: string): Vitals | null {
  const pairs = [...header.slice(0, 200).matchAll(/(\w+)=([\d.]+)/g)].map(([, name, value]) => [
    name,
    Number(value),
  ]);
  const { data } = vitalsSchema.safeParse(Object.fromEntries(pairs));
  return data && Object.keys(data).length > 0 ? data : null;
}

export function paceOf(platform: Platform, instanceId: string): Pace {
  const { all, unshared } = paces(platform);
  const pace: Pace = all.get(instanceId) ?? {
    seen: null,
    said: null,
    restUntil: 0,
    observe({ isSend, latencyMs, response }) {
      const at = Date.now();
      const header = response?.headers[VITALS_HEADER];
      const vitals = typeof header === 'string' && parseVitalsHeader(header);
      if (vitals) {
        pace.said = { ...vitals, at };
        unshared.add(instanceId);
      }
      if (response?.status === 429 || response?.status === 503)
        pace.restUntil = at + Math.min(retryAfterMs(response.headers) ?? DEFAULT_REST_MS, MAX_REST_MS);
      if (!isSend) return;
      const errorRate = !response || response.status >= 500 ? 1 : 0;
      const before = pace.seen ?? { latencyMs, errorRate: 0 };
      pace.seen = {
        latencyMs: before.latencyMs + SMOOTHING * (latencyMs - before.latencyMs),
        errorRate: before.errorRate + SMOOTHING * (errorRate - before.errorRate),
        at,
      };
    },
  };
  all.set(instanceId, pace);
  return pace;
}
