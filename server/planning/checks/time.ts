import type { RunContext } from '../../calls/context';
import type { Capability } from '../../domain/capability';
import { NEWCOMER_CALLS } from '../../registry/discovery/rank';
import type { JudgedSteps, PlanRefusal } from './judged';

/** The time of the longest chain of steps. They must be in an order that can be run. */
export function criticalPathMs<Step extends { id: string; after: string[] }>(
  steps: Iterable<Step>,
  timeOf: (step: Step) => number,
): number {
  const ends = new Map<string, number>();
  for (const step of steps)
    ends.set(step.id, Math.max(0, ...step.after.map((id) => ends.get(id) ?? 0)) + timeOf(step));
  return Math.max(0, ...ends.values());
}

/** A plan is too slow only if it is so with the fastest agents. One with a short record is taken to need no time. */
export function deadlineRefusals({ envelope, reputationOf }: RunContext, steps: JudgedSteps): PlanRefusal[] {
  if (!reputationOf) return [];
  function usualMs({ id }: Capability): number {
    const reputation = reputationOf?.(id);
    return reputation && reputation.samples >= NEWCOMER_CALLS ? (reputation.meanLatencyMs ?? 0) : 0;
  }
  const leastMs = criticalPathMs(
    [...steps.values()].map(({ step: { id, after }, members }) => ({ id, after, members })),
    ({ members }) => Math.min(...members.map(usualMs)),
  );
  if (leastMs <= envelope.deadlineMs) return [];
  const [needed, limit] = [leastMs, envelope.deadlineMs].map((ms) => Number((ms / 1000).toPrecision(3)));
  const message = `Its fastest agents usually need ${needed} s between them, and the deadline is ${limit} s.`;
  return [{ reason: 'too_slow', message }];
}
