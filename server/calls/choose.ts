import type { Capability } from '../domain/capability';
import type { Candidate } from '../domain/choice';
import type { GateRefusal } from '../domain/gate';
import { quoteOf, type Micros } from '../domain/money';
import type { PlanStep } from '../domain/plan';
import { rankCandidates } from '../registry/select';
import type { RunContext } from './context';
import { eligible, unknownCapability } from './eligible';

/** How many of the agents that lost are kept as evidence, with the winner. */
const CANDIDATES_KEPT = 5;

export interface Allowance {
  remainingMicros: Micros;
  /** The least that the steps still to come will cost. */
  laterMicros: Micros;
  stepsLeft: number;
}

function preferring<T>(items: T[], isPreferred: (item: T) => boolean): T[] {
  const preferred = items.filter(isPreferred);
  return preferred.length > 0 ? preferred : items;
}

/** Picks the agent for a step. `avoid` holds the instances that the step has already failed on. */
export async function chooseAgent(
  run: RunContext,
  step: PlanStep,
  { remainingMicros, laterMicros, stepsLeft }: Allowance,
  avoid: string[],
): Promise<{ capability: Capability; candidates: Candidate[] } | GateRefusal> {
  const family = eligible(run, step, remainingMicros);
  if (!Array.isArray(family)) return family;
  const affordable = preferring(
    family,
    ({ priceMicros }) => quoteOf(priceMicros) <= remainingMicros - laterMicros,
  );
  const capabilities = preferring(affordable, ({ versionId }) =>
    (run.registry.instances.get(versionId) ?? []).some(({ id }) => !avoid.includes(id)),
  );
  const candidates = await rankCandidates(run.platform, {
    capabilities,
    match: step.match ?? 1,
    remainingMicros,
    stepsLeft,
    priorityMode: run.priorityMode,
    random: Math.random,
  });
  const capability = capabilities.find(({ id }) => id === candidates[0]?.capabilityId);
  return capability
    ? { capability, candidates: candidates.slice(0, CANDIDATES_KEPT) }
    : unknownCapability(step.capability);
}
