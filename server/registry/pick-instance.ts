import { VITALS_KEPT_MS } from '../domain/agent-health';
import type { Capability } from '../domain/capability';
import type { InstanceView, Registry } from './view';

/** An instance on trial gets this weight against 1 for the best of its siblings. */
const TRIAL_WEIGHT = 0.1;
/** Differences that are small beside this are noise. */
const LATENCY_FLOOR_MS = 25;

/** An old reading is forgotten, which gives an instance that was slow another chance. */
function recent<T extends { at: number }>(reading: T | null, now: number): T | undefined {
  return reading && now - reading.at < VITALS_KEPT_MS ? reading : undefined;
}

/** Lower is better. A higher rank is used only when there is no lower one. */
function rankOf({ id, state, pace }: InstanceView, avoid: string[], now: number): number {
  const isFull = pace.restUntil > now || recent(pace.said, now)?.freeCapacity === 0;
  return (avoid.includes(id) ? 4 : 0) + (isFull ? 2 : 0) + (state === 'degraded' ? 1 : 0);
}

function weightsOf(instances: InstanceView[], now: number): number[] {
  const readings = instances.map(({ pace }) => {
    const [seen, said] = [recent(pace.seen, now), recent(pace.said, now)];
    const latencyMs =
      seen || said?.latencyMs !== undefined
        ? Math.max(seen?.latencyMs ?? 0, said?.latencyMs ?? 0)
        : undefined;
    return { latencyMs, errorRate: Math.max(seen?.errorRate ?? 0, said?.errorRate ?? 0) };
  });
  const fastest = Math.min(...readings.map(({ latencyMs }) => latencyMs ?? Infinity));
  return readings.map(({ latencyMs, errorRate }, index) => {
    if (instances[index]?.state === 'trial') return TRIAL_WEIGHT;
    const speed = latencyMs === undefined ? 1 : (fastest + LATENCY_FLOOR_MS) / (latencyMs + LATENCY_FLOOR_MS);
    return Math.max((speed * (1 - errorRate)) ** 2, 1e-6);
  });
}

/**
 * The instance for a new call, or null when the version is retired or every breaker is open. `avoid`
 * lists those that the step has already failed on. Traffic is spread at random, leaning to the quick and sound.
 */
export function pickInstance(
  registry: Registry,
  capability: Capability,
  avoid: string[],
  random = Math.random,
  now = Date.now(),
): InstanceView | null {
  if (registry.standing.get(capability.versionId)?.status === 'retired') return null;
  const usable = (registry.instances.get(capability.versionId) ?? []).filter(({ state }) => state !== 'open');
  if (usable.length < 2) return usable[0] ?? null;

  const lowest = Math.min(...usable.map((instance) => rankOf(instance, avoid, now)));
  const best = usable.filter((instance) => rankOf(instance, avoid, now) === lowest);
  const weights = weightsOf(best, now);
  let left = random() * weights.reduce((sum, weight) => sum + weight);
  return best.find((_, index) => (left -= weights[index] ?? 0) <= 0) ?? best[0] ?? null;
}
