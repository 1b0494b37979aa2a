import { retryAfterMs } from '../../a2a/client';
import { VITALS_HEADER } from '../../a2a/extension';
import type { Observer } from '../../a2a/wire';
import { VITALS_KEPT_MS, vitalsSchema, type Vitals } from '../../domain/agent-health';
import { perPlatform, type Platform } from '../../platform/platform';

const DEFAULT_REST_MS = 5000;
const MAX_REST_MS = 60_000;
/** The weight of the newest call in each running average. */
const SMOOTHING = 0.2;

/** How an instance is doing this second. It moves too fast for the registry view, so it is changed in place. */
export interface Pace {
  /** What this process has seen of its own calls. */
  seen: { latencyMs: number; errorRate: number; at: number } | null;
  /** What the instance last said, to any process. */
  said: (Vitals & { at: number }) | null;
  /** This process's calls that it has not answered, oldest first. */
  inFlight: Set<{ at: number }>;
  /** Until when it has asked to be left alone. */
  restUntil: number;
  observe: Observer;
}

/** By instance id. `unshared` holds those whose vitals came in a header that other processes have not seen. */
export const paces = perPlatform(() => ({ all: new Map<string, Pace>(), unshared: new Set<string>() }));

/** An old reading is forgotten, which gives an instance that was slow another chance. */
export function recent<T extends { at: number }>(reading: T | null, now: number): T | undefined {
  return reading && now - reading.at < VITALS_KEPT_MS ? reading : undefined;
}

/** Reads `latencyMs=120, errorRate=0.02, freeCapacity=8`. */
function parseVitalsHeader(header: string): Vitals | null {
  const pairs = [...header.slice(0, 200).matchAll(/\b(\w+)=([\d.]+)/g)].map(([, name, value]) => [
    name,
    Number(value),
  ]);
  const { data } = vitalsSchema.safeParse(Object.fromEntries(pairs));
  return data && Object.keys(data).length > 0 ? data : null;
}

function noteCall(pace: Pace, latencyMs: number, failed: boolean, at: number): void {
  const before = recent(pace.seen, at) ?? { latencyMs, errorRate: 0 };
  // An instance that fails at once must not look quick.
  const taken = failed ? Math.max(latencyMs, before.latencyMs) : latencyMs;
  pace.seen = {
    latencyMs: before.latencyMs + SMOOTHING * (taken - before.latencyMs),
    errorRate: before.errorRate + SMOOTHING * (Number(failed) - before.errorRate),
    at,
  };
}

export function paceOf(platform: Platform, instanceId: string): Pace {
  const { all, unshared } = paces(platform);
  const pace: Pace = all.get(instanceId) ?? {
    seen: null,
    said: null,
    inFlight: new Set(),
    restUntil: 0,
    observe(isSend) {
      const flight = { at: Date.now() };
      if (isSend) pace.inFlight.add(flight);
      return (response, failed) => {
        const at = Date.now();
        if (pace.inFlight.delete(flight)) noteCall(pace, at - flight.at, failed, at);
        const header = response?.headers[VITALS_HEADER];
        const vitals = typeof header === 'string' && parseVitalsHeader(header);
        if (vitals) {
          pace.said = { ...vitals, at };
          unshared.add(instanceId);
        }
        if (response?.status === 429 || response?.status === 503)
          pace.restUntil = at + Math.min(retryAfterMs(response.headers) ?? DEFAULT_REST_MS, MAX_REST_MS);
      };
    },
  };
  all.set(instanceId, pace);
  return pace;
}
