import { mayUse, type Capability } from '../../domain/capability';
import { quoteOf, type Micros } from '../../domain/money';
import type { Principal } from '../../domain/principal';
import type { Platform } from '../../platform/platform';
import { reputationView } from '../reputation/view';
import { registryView } from '../view';
import { affordability } from './budget-fit';
import { textIndexOf } from './text';

export interface FindQuery {
  text: string;
  limit: number;
  /** What the work may cost. Without it, price plays no part. */
  budgetMicros?: Micros;
  /** Only this agent's skills. */
  agentId?: string;
}

/** One skill that was found, with each part of its score, from 0 to 1. */
export interface Found {
  capability: Capability;
  score: number;
  match: number;
  reputation: number;
  /** How many calls the reputation rests on. */
  samples: number;
  budgetFit: number;
  /** Judged on the match alone: a skill that costs too much fits, and the gate says why it cannot run. */
  fits: boolean;
}

/** The least match at which a skill is taken to be what was asked for. */
export const FIT = 0.4;

/** The skills that the principal may use, best first. Near misses follow those that fit. */
export async function findCapabilities(
  platform: Platform,
  principal: Principal,
  { text, limit, budgetMicros, agentId }: FindQuery,
): Promise<{ fits: boolean; items: Found[] }> {
  const [registry, reputationOf] = await Promise.all([registryView(platform), reputationView(platform)]);
  const usable = new Map([...registry.byId].filter(([, capability]) => mayUse(principal, capability)));
  const items = [...textIndexOf(platform, registry).match(text, usable)]
    .flatMap(([id, match]): Found[] => {
      const capability = usable.get(id);
      if (!capability || (agentId && capability.agentId !== agentId)) return [];
      const { score: reputation, samples } = reputationOf(id);
      const budgetFit = affordability(quoteOf(capability.priceMicros), budgetMicros ?? Infinity);
      // Standing and price settle close matches. They never lift the wrong skill over the right one.
      const score = match * (0.8 + 0.1 * reputation + 0.1 * budgetFit);
      return [{ capability, score, match, reputation, samples, budgetFit, fits: match >= FIT }];
    })
    .sort((a, b) => Number(b.fits) - Number(a.fits) || b.score - a.score)
    .slice(0, limit);
  return { fits: items.some((item) => item.fits), items };
}
