import type { Capability } from '../domain/capability';
import type { GateRefusal } from '../domain/gate';
import type { PlanStep } from '../domain/plan';
import type { RunContext } from './context';
import { unknownCapability } from './eligible';

/** An agent's place in a step's fallback order: 0 when there is no order, and -1 when the order leaves it out. */
export function placeOf({ constraints }: PlanStep, { agentId, agentName }: Capability): number {
  return constraints?.fallbackOrder?.findIndex((name) => name === agentId || name === agentName) ?? 0;
}

/** The members that meet the step's constraints. One with no record yet is given the benefit of the doubt. */
export function constrained(run: RunContext, step: PlanStep, family: Capability[]): Capability[] {
  if (!step.constraints) return family;
  const { minSuccessRate = 0, maxLatencyMs = Infinity } = step.constraints;
  return family.filter((capability) => {
    const { successRate, meanLatencyMs } = run.reputationOf?.(capability.id) ?? {};
    const sound = (successRate ?? 1) >= minSuccessRate && (meanLatencyMs ?? 0) <= maxLatencyMs;
    return sound && placeOf(step, capability) >= 0;
  });
}

export function unmet({ capability }: PlanStep): GateRefusal {
  return {
    ...unknownCapability(capability),
    message: `No agent with “${capability}” meets the step’s constraints.`,
  };
}
