import { recent, type Pace } from './pace';

export interface RoutingWeights {
  availability: number;
  latency: number;
  errors: number;
}

/** Differences that are small beside this are noise. */
const LATENCY_FLOOR_MS = 25;
/** A call is overdue after this many times what the quickest instance takes. */
const OVERDUE_FACTOR = 3;

function latencyOf({ seen, said }: Pace, now: number): number | undefined {
  const [ours, theirs] = [recent(seen, now)?.latencyMs, recent(said, now)?.latencyMs];
  return ours === undefined ? theirs : Math.max(ours, theirs ?? 0);
}

function sentBefore({ inFlight }: Pace, time: number): number {
  let count = 0;
  for (const { at } of inFlight) {
    if (at >= time) break;
    count++;
  }
  return count;
}

/** The free capacity that the instance reported, less what has been sent to it since. */
export function roomOf(pace: Pace, now: number): number | undefined {
  const said = recent(pace.said, now);
  if (said?.freeCapacity === undefined) return undefined;
  return Math.max(0, said.freeCapacity - (pace.inFlight.size - sentBefore(pace, said.at)));
}

/**
 * From 0 to 1 for each of a version's instances. Availability is the share of its calls in flight that
 * are not overdue, so one that hangs loses traffic before its first time-out.
 */
export function scoresOf(paces: Pace[], weights: RoutingWeights, now: number): number[] {
  const latencies = paces.map((pace) => latencyOf(pace, now));
  const quickest = Math.min(...latencies.map((latency) => latency ?? Infinity)) + LATENCY_FLOOR_MS;
  return paces.map((pace, index) => {
    const latency = latencies[index];
    const overdue = sentBefore(pace, now - OVERDUE_FACTOR * quickest);
    const errorRate = Math.max(
      recent(pace.seen, now)?.errorRate ?? 0,
      recent(pace.said, now)?.errorRate ?? 0,
    );
    return (
      weights.availability * (overdue > 0 ? 1 - overdue / pace.inFlight.size : 1) +
      weights.latency * (latency === undefined ? 1 : quickest / (latency + LATENCY_FLOOR_MS)) +
      weights.errors * (1 - errorRate)
    );
  });
}
