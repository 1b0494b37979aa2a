import type { Capability } from '../domain/capability';
import type { Candidate } from '../domain/choice';
import type { GateRefusal } from '../domain/gate';
import { quoteOf, type Micros } from '../domain/money';
import type { PlanStep } from '../domain/plan';
import { reputationView } from '../registry/reputation/view';
import { rankCandidates } from '../registry/select';
import type { RunContext } from './context';
import { eligible, unknownCapability } from './eligible';

/** How many of the agents that lost are kept as evidence, with the winner. */
const CANDIDATES_KEPT = 5;

/** What the run has left for a step and those after it. */
export interface Means {
  remainingMicros: Micros;
  /** The least that the steps still to come will cost. */
  laterMicros: Micros;
  stepsLeft: number;
}

function preferring<T>(items: T[], isPreferred: (item: T) => boolean): T[] {
  const preferred = items.filter(isPreferred);
  return preferred.length > 0 ? preferred : items;
}

/** The members that meet the step's constraints. One with no record yet is given the benefit of the doubt. */
async function constrained(
  run: RunContext,
  { constraints }: PlanStep,
  family: Capability[],
): Promise<Capability[]> {
  if (!constraints) return family;
  const { minSuccessRate = 0, maxLatencyMs = Infinity, fallbackOrder } = constraints;
  const reputationOf = await reputationView(run.platform);
  return family.filter((capability) => {
    const { successRate, meanLatencyMs } = reputationOf(capability.id);
    const named = !fallbackOrder || placeIn(fallbackOrder, capability) >= 0;
    return named && (successRate ?? 1) >= minSuccessRate && (meanLatencyMs ?? 0) <= maxLatencyMs;
  });
}

function placeIn(order: string[], { agentId, agentName }: Capability): number {
  return order.findIndex((name) => name === agentId || name === agentName);
}

function firstIn(order: string[] | undefined, capabilities: Capability[]): Capability[] {
  if (!order) return capabilities;
  const first = Math.min(...capabilities.map((capability) => placeIn(order, capability)));
  return capabilities.filter((capability) => placeIn(order, capability) === first);
}

export interface Choice {
  capability: Capability;
  candidates: Candidate[];
  /** Whether another agent could take the step, should this one fail. */
  replaceable: boolean;
}

/** Picks the agent for a step. `avoid` holds the instances that the step has already failed on. */
export async function chooseAgent(
  run: RunContext,
  step: PlanStep,
  { remainingMicros, laterMicros, stepsLeft }: Means,
  avoid: string[],
): Promise<Choice | GateRefusal> {
  const family = eligible(run, step, remainingMicros);
  if (!Array.isArray(family)) return family;
  const fit = await constrained(run, step, family);
  if (fit.length === 0) {
    return {
      ...unknownCapability(step.capability),
      message: `No agent with “${step.capability}” meets the step’s constraints.`,
    };
  }
  const affordable = preferring(
    fit,
    ({ priceMicros }) => quoteOf(priceMicros) <= remainingMicros - laterMicros,
  );
  const untried = preferring(affordable, ({ versionId }) =>
    (run.registry.instances.get(versionId) ?? []).some(({ id }) => !avoid.includes(id)),
  );
  const free = preferring(untried, ({ agentId }) => run.permits.hasRoom(agentId));
  const capabilities = firstIn(step.constraints?.fallbackOrder, free);
  const candidates = await rankCandidates(run.platform, {
    capabilities,
    match: step.match ?? 1,
    remainingMicros,
    stepsLeft,
    priorityMode: run.priorityMode,
    random: Math.random,
  });
  const capability = capabilities.find(({ id }) => id === candidates[0]?.capabilityId);
  if (!capability) return unknownCapability(step.capability);
  return { capability, candidates: candidates.slice(0, CANDIDATES_KEPT), replaceable: untried.length > 1 };
}
