import type { Health, HealthCause } from '../../domain/agent-health';

export const MISSED_PROBES = 3;
const GOOD_PROBES = 3;
const TRIAL_CALLS = 3;

export interface BreakerPolicy {
  windowSeconds: number;
  degradeFailures: number;
  openFailures: number;
  /** The share of calls that must have failed before it opens. Half of this degrades. */
  openShare: number;
}

export interface BreakerFacts {
  state: Health;
  /** Each counts an unbroken run. */
  missedProbes: number;
  goodProbes: number;
  /** The latest calls in the window, or since the trial began. */
  calls: { succeeded: number; failed: number; throttled: number };
}

/** Judging only the latest calls lets a busy instance that dies open in seconds, whatever went well before. */
export function sampleSize({ degradeFailures, openFailures, openShare }: BreakerPolicy): number {
  return Math.max(20, Math.ceil((2 * Math.max(degradeFailures, openFailures)) / openShare));
}

function judge(
  { state, missedProbes, goodProbes, calls }: BreakerFacts,
  policy: BreakerPolicy,
): [Health, HealthCause] {
  const { succeeded, failed, throttled } = calls;
  if (state === 'open') return [goodProbes >= GOOD_PROBES ? 'trial' : 'open', 'probes_passed'];
  if (state === 'trial') {
    // A card can be served while calls fail, so only calls end a trial well.
    if (failed > 0) return ['open', 'trial_failed'];
    if (missedProbes >= MISSED_PROBES) return ['open', 'probes_missed'];
    return [succeeded >= TRIAL_CALLS ? 'healthy' : 'trial', 'trial_passed'];
  }
  const total = succeeded + failed + throttled;
  if (failed >= policy.openFailures && failed >= policy.openShare * total) return ['open', 'calls_failed'];
  // A throttled instance is busy and not broken: traffic should lean away, but it must stay in reach.
  const troubled = failed + throttled;
  if (troubled >= policy.degradeFailures && troubled >= (policy.openShare / 2) * total)
    return ['degraded', throttled > failed ? 'throttled' : 'calls_failed'];
  return missedProbes >= MISSED_PROBES ? ['degraded', 'probes_missed'] : ['healthy', 'recovered'];
}

/** The state that an instance should move to, or null when it should stay. */
export function nextState(
  facts: BreakerFacts,
  policy: BreakerPolicy,
): { to: Health; cause: HealthCause } | null {
  const [to, cause] = judge(facts, policy);
  return to === facts.state ? null : { to, cause };
}
