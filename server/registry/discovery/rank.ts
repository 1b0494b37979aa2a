import type { Capability } from '../../domain/capability';
import type { Candidate } from '../../domain/choice';
import { quoteOf, type Micros } from '../../domain/money';
import type { PriorityMode } from '../../domain/use-case';
import { affordability } from './budget-fit';

/** What the ranking needs to know of one skill. */
export interface Contender {
  capability: Pick<Capability, 'id' | 'agentId' | 'version' | 'tier' | 'priceMicros'>;
  reputation: number;
  samples: number;
  /** Null until it has answered. */
  latencyMs: number | null;
  /** Why it is used only when nothing else can be. */
  handicap?: 'deprecated' | 'degraded';
}

export interface StepFacts {
  match: number;
  remainingMicros: Micros;
  /** This step included. */
  stepsLeft: number;
  priorityMode: PriorityMode;
  random: () => number;
}

/** A skill is a newcomer until it has served this many calls. */
export const NEWCOMER_CALLS = 10;
/** The share of a family's tier 1 steps that all its newcomers get between them. */
export const NEWCOMER_SHARE = 0.1;

const HANDICAP = { deprecated: 0.5, degraded: 0.25 };

/** How far each mode lets thrift and speed move a score. */
const CARES: Record<PriorityMode, { thrift: number; speed: number }> = {
  // Money is not the concern here, and an owner's higher price is the only sign of a better tier.
  smart_fast: { thrift: -0.25, speed: 0.03 },
  smart_cheap: { thrift: 0.4, speed: 0 },
  fast_cheap: { thrift: 0.7, speed: 0.3 },
};

/** Orders the interchangeable skills for one step, best first. */
export function rank(contenders: Contender[], step: StepFacts): Candidate[] {
  const { thrift, speed } = CARES[step.priorityMode];
  const allowance = step.remainingMicros / Math.max(1, step.stepsLeft);
  const prices = contenders.map(({ capability }) => quoteOf(capability.priceMicros));
  const [cheapest, dearest] = [Math.min(...prices), Math.max(...prices)];
  const fastest = Math.min(...contenders.map(({ latencyMs }) => latencyMs ?? Infinity));

  const ranked = contenders
    .map(({ capability, reputation, samples, latencyMs, handicap }) => {
      const price = quoteOf(capability.priceMicros);
      const unwanted = thrift < 0 ? dearest - price : price - cheapest;
      const budgetFit =
        affordability(price, Math.max(allowance, 1)) * (1 - (Math.abs(thrift) * unwanted) / (dearest || 1));
      const slowness = latencyMs ? 1 - fastest / latencyMs : 0;
      // A product, so that a good name cannot make up for a price that does not fit, nor the reverse.
      const merit = reputation ** 0.5 * budgetFit ** 0.3 * (1 - speed * slowness);
      const candidate: Candidate = {
        capabilityId: capability.id,
        agentId: capability.agentId,
        version: capability.version,
        score: step.match ** 0.2 * merit * (handicap ? HANDICAP[handicap] : 1),
        match: step.match,
        reputation,
        samples,
        budgetFit,
        ...(handicap && { note: handicap }),
      };
      const mayBeTried = capability.tier === 1 && !handicap && affordability(price, allowance) === 1;
      return { candidate, handicapped: Boolean(handicap), mayBeTried };
    })
    .sort((a, b) => Number(a.handicapped) - Number(b.handicapped) || b.candidate.score - a.candidate.score);

  const candidates = ranked.map(({ candidate }) => candidate);
  const newcomers = ranked.flatMap(({ candidate, mayBeTried }) =>
    mayBeTried && candidate.samples < NEWCOMER_CALLS ? [candidate] : [],
  );
  if (newcomers.length === 0 || (candidates[0]?.samples ?? 0) < NEWCOMER_CALLS) return candidates;
  const lucky = newcomers[Math.floor((step.random() / NEWCOMER_SHARE) * newcomers.length)];
  if (!lucky) return candidates;
  return [{ ...lucky, note: 'newcomer’s share' }, ...candidates.filter((other) => other !== lucky)];
}
