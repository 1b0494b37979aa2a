import type { Health, VersionStatus } from '../../domain/agent-health';
import type { Capability } from '../../domain/capability';
import type { Candidate } from '../../domain/choice';
import { quoteOf, type Micros } from '../../domain/money';
import { MODES, type PriorityMode } from '../../domain/priority-mode';
import type { Reputation } from '../reputation/score';
import { affordability } from './budget-fit';

/** Why a skill is used only when its family has no sound one, and what that does to its score. */
const HANDICAPS = { deprecated: 0.6, 'on trial': 0.5, degraded: 0.25 };
export type Handicap = keyof typeof HANDICAPS;

export function handicapOf(standing: { status: VersionStatus; health: Health } | undefined): Handicap | null {
  if (standing?.health === 'trial') return 'on trial';
  if (standing?.health !== 'healthy') return 'degraded';
  return standing.status === 'active' ? null : 'deprecated';
}

/** What the ranking needs to know of one skill. */
export interface Contender {
  capability: Pick<Capability, 'id' | 'agentId' | 'version' | 'tier' | 'priceMicros'>;
  reputation: Pick<Reputation, 'score' | 'samples' | 'meanLatencyMs'>;
  handicap: Handicap | null;
}

export interface StepFacts {
  match: number;
  /** What the step may cost, once the later steps have theirs. */
  allowanceMicros: Micros;
  priorityMode: PriorityMode;
  random: () => number;
}

/** A skill is a newcomer until it has served this many calls. */
export const NEWCOMER_CALLS = 10;
/** The share of a family's steps that its newcomers and its agents on trial get between them. */
const TRYOUT_SHARE = 0.1;

function scoreAll(contenders: Contender[], step: StepFacts): (Contender & { candidate: Candidate })[] {
  const { thrift, speed } = MODES[step.priorityMode].weights;
  const prices = contenders.map(({ capability }) => quoteOf(capability.priceMicros));
  const [cheapest, dearest] = [Math.min(...prices), Math.max(...prices)];
  const fastest = Math.min(...contenders.map(({ reputation }) => reputation.meanLatencyMs ?? Infinity));
  return contenders.map((contender) => {
    const { capability, reputation, handicap } = contender;
    const price = quoteOf(capability.priceMicros);
    const unwanted = thrift < 0 ? dearest - price : price - cheapest;
    const budgetFit =
      affordability(price, Math.max(1, step.allowanceMicros)) *
      (1 - (Math.abs(thrift) * unwanted) / (dearest || 1));
    const slowness = reputation.meanLatencyMs ? 1 - fastest / reputation.meanLatencyMs : 0;
    // A product, so that a good name cannot make up for a price that does not fit, nor the reverse.
    const merit = step.match ** 0.2 * reputation.score ** 0.5 * budgetFit ** 0.3 * (1 - speed * slowness);
    const candidate = {
      capabilityId: capability.id,
      agentId: capability.agentId,
      version: capability.version,
      score: merit * (handicap ? HANDICAPS[handicap] : 1),
      match: step.match,
      reputation: reputation.score,
      samples: reputation.samples,
      budgetFit,
      ...(handicap && { note: handicap }),
    };
    return { candidate, ...contender };
  });
}

/** Without real calls, neither a newcomer nor an agent on trial could ever prove itself. */
function deservesTryout(
  { capability, reputation, handicap }: Contender,
  leader: Contender,
  step: StepFacts,
): boolean {
  if (affordability(quoteOf(capability.priceMicros), Math.max(1, step.allowanceMicros)) < 1) return false;
  if (handicap) return handicap === 'on trial';
  return (
    capability.tier === 1 &&
    reputation.samples < NEWCOMER_CALLS &&
    leader.reputation.samples >= NEWCOMER_CALLS
  );
}

/** Orders the interchangeable skills for one step, best first. */
export function rank(contenders: Contender[], step: StepFacts): Candidate[] {
  const ranked = scoreAll(contenders, step).sort(
    (a, b) =>
      Number(Boolean(a.handicap)) - Number(Boolean(b.handicap)) || b.candidate.score - a.candidate.score,
  );
  const candidates = ranked.map(({ candidate }) => candidate);
  const [leader, ...others] = ranked;
  const hopefuls = others.filter((other) => leader && deservesTryout(other, leader, step));
  if (hopefuls.length === 0) return candidates;
  const lucky = hopefuls[Math.floor((step.random() / TRYOUT_SHARE) * hopefuls.length)]?.candidate;
  if (!lucky) return candidates;
  return [{ note: 'newcomer’s share', ...lucky }, ...candidates.filter((other) => other !== lucky)];
}
