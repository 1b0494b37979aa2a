import type { Capability } from '../domain/capability';
import type { Candidate } from '../domain/choice';
import type { GateRefusal } from '../domain/gate';
import { quoteOf, type Micros } from '../domain/money';
import type { PlanStep } from '../domain/plan';
import { rankCandidates } from '../registry/select';
import { setAside, type Option } from './allot';
import { constrained, placeOf, unmet } from './constraints';
import type { RunContext } from './context';
import { eligible, unknownCapability } from './eligible';

/** How many of the agents that lost are kept as evidence, with the winner. */
const CANDIDATES_KEPT = 5;
/** What each place further down a fallback order does to an agent's merit. */
const FALLBACK_MERIT = 0.5;

/** What the run has left for a step and those after it. */
export interface Means {
  remainingMicros: Micros;
  /** The whole plan. */
  steps: PlanStep[];
  /** The steps still to come, with the least that each was planned to cost. */
  later: { id: string; floorMicros: Micros }[];
  /** The sum of those. */
  laterMicros: Micros;
}

/** As a source of chance, it gives no newcomer a tryout. */
export const noLuck = (): number => 1;

function preferring<T>(items: T[], isPreferred: (item: T) => boolean): T[] {
  const preferred = items.filter(isPreferred);
  return preferred.length > 0 ? preferred : items;
}

/** How good each agent is for a step in this mode, if money were no object. */
async function optionsFor(run: RunContext, step: PlanStep, capabilities: Capability[]): Promise<Option[]> {
  const { platform, priorityMode } = run;
  const facts = { match: 1, allowanceMicros: Infinity, priorityMode, random: noLuck };
  const ranked = await rankCandidates(platform, { capabilities, ...facts });
  return capabilities.map((capability) => ({
    priceMicros: quoteOf(capability.priceMicros),
    merit:
      (ranked.find(({ capabilityId }) => capabilityId === capability.id)?.score ?? 0) *
      FALLBACK_MERIT ** placeOf(step, capability),
  }));
}

/**
 * What must be left for the later steps, when agents are chosen for all of them at once. It is worked out
 * again at each step, from the money and the agents that are there then.
 */
async function keptForLater(
  run: RunContext,
  step: PlanStep,
  fit: Capability[],
  means: Means,
): Promise<Micros> {
  const { remainingMicros, steps, later } = means;
  const options = [await optionsFor(run, step, fit)];
  for (const { id, floorMicros } of later) {
    const next = steps.find((other) => other.id === id);
    const family = next && eligible(run, next, remainingMicros);
    const members = next && Array.isArray(family) ? constrained(run, next, family) : [];
    // An agent that is down now may be back by its turn.
    options.push(
      next && members.length > 0
        ? await optionsFor(run, next, members)
        : [{ priceMicros: floorMicros, merit: 1 }],
    );
  }
  return setAside(options, remainingMicros) ?? remainingMicros;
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
  means: Means,
  avoid: string[],
  random = Math.random,
): Promise<Choice | GateRefusal> {
  const family = eligible(run, step, means.remainingMicros);
  if (!Array.isArray(family)) return family;
  const fit = constrained(run, step, family);
  if (fit.length === 0) return unmet(step);
  const isUntried = ({ versionId }: Capability): boolean =>
    (run.registry.instances.get(versionId) ?? []).some(({ id }) => !avoid.includes(id));
  const priceOf = ({ priceMicros }: Capability): Micros => quoteOf(priceMicros);

  const affordable = preferring(fit, (one) => priceOf(one) <= means.remainingMicros - means.laterMicros);
  const untried = preferring(affordable, isUntried);
  const free = preferring(untried, ({ agentId }) => run.permits.hasRoom(agentId));
  const hasChoice = means.later.length > 0 && new Set(free.map(priceOf)).size > 1;
  const kept = hasChoice ? await keptForLater(run, step, free, means) : means.laterMicros;
  const share = Math.max(means.remainingMicros - kept, Math.min(...free.map(priceOf)));
  const within = free.filter((one) => priceOf(one) <= share);
  const first = Math.min(...within.map((one) => placeOf(step, one)));
  const capabilities = within.filter((one) => placeOf(step, one) === first);

  const ranked = await rankCandidates(run.platform, {
    // Those that the later steps leave no room for are ranked too, so that the log shows who lost.
    capabilities: [...capabilities, ...free.filter((one) => !within.includes(one))],
    match: step.match ?? 1,
    allowanceMicros: share,
    priorityMode: run.priorityMode,
    random,
  });
  const winner = ranked.find(({ capabilityId }) => capabilities.some(({ id }) => id === capabilityId));
  const capability = capabilities.find(({ id }) => id === winner?.capabilityId);
  if (!winner || !capability) return unknownCapability(step.capability);
  const candidates = [winner, ...ranked.filter((other) => other !== winner)].slice(0, CANDIDATES_KEPT);
  return { capability, candidates, replaceable: untried.length > 1 };
}
