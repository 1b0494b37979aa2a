import { z } from 'zod';
import type { Capability } from '../../domain/capability';
import { scorePartsSchema } from '../../domain/choice';
import { quoteOf, type Micros } from '../../domain/money';
import type { Principal } from '../../domain/principal';
import type { Platform } from '../../platform/platform';
import { reputationView } from '../reputation/view';
import { asPinned } from '../pinned';
import { registryView, type Registry } from '../view';
import { affordability } from './budget-fit';
import { FIT, fuse, matchOfWords } from './fuse';
import { askMeaning } from './meaning';
import { handicapOf } from './rank';
import { textIndexOf } from './text';
import { usableIn } from './usable';
import { vocabularyView } from './vocabulary';

export interface FindQuery {
  text: string;
  limit: number;
  /** What the work may cost. Without it, price plays no part. */
  budgetMicros?: Micros;
  /** Only this agent's skills. */
  agentId?: string;
  /** Only the skills of this team's agents. */
  teamId?: string;
  /** A person looks for an agent whose breaker is open. A planner must not find it. */
  evenIfOpen?: boolean;
  /** A run's own registry. Skills are then given in the versions that its release pins. */
  within?: Registry;
}

export const scoreSchema = scorePartsSchema.extend({
  /** Judged on the match alone: a skill that costs too much fits, and the gate says why it cannot run. */
  fits: z.boolean(),
});

export type Found = z.infer<typeof scoreSchema> & {
  capability: Capability;
  /** What the match would be with no embedding model. */
  wordsMatch: number;
};

export { FIT };

/** How many of the best matches by text are also measured by meaning. */
const BY_TEXT = 40;

/** The skills that the principal may use, best first. Near misses follow those that fit. */
export async function findCapabilities(
  platform: Platform,
  principal: Principal,
  { text, limit, budgetMicros, agentId, teamId, evenIfOpen = false, within }: FindQuery,
): Promise<{ fits: boolean; items: Found[] }> {
  const measureMeaning = askMeaning(platform, text);
  const [registry, reputationOf, vocabularies] = await Promise.all([
    registryView(platform),
    reputationView(platform),
    vocabularyView(platform),
  ]);
  const usable = usableIn(registry, principal, evenIfOpen);
  const wanted =
    agentId || teamId
      ? new Map(
          [...usable].filter(
            ([, skill]) => (!agentId || skill.agentId === agentId) && (!teamId || skill.teamId === teamId),
          ),
        )
      : usable;

  const words = textIndexOf(platform, registry, vocabularies).match(text, usable);
  const byText = [...words]
    .filter(([id]) => wanted.has(id))
    .sort((a, b) => b[1] - a[1])
    .slice(0, BY_TEXT + limit)
    .map(([id]) => id);
  const meaning = await measureMeaning(registry, wanted, byText);
  const candidates = [...new Set([...byText, ...meaning.keys()])]
    .flatMap((id) => wanted.get(id) ?? [])
    .map((capability) => ({
      capability,
      family: capability.family,
      words: words.get(capability.id) ?? 0,
      closeness: meaning.get(capability.id),
      lessons: vocabularies.get(capability.id)?.lessons ?? 0,
    }));

  const fused = fuse(candidates);
  const items = (within && within !== registry ? asPinned(within, fused) : fused)
    .map(({ capability, match, words }): Found => {
      const { score: reputation, samples } = reputationOf(capability.id);
      const budgetFit = affordability(quoteOf(capability.priceMicros), budgetMicros ?? Infinity);
      const soundness = handicapOf(registry.standing.get(capability.versionId)) ? 0 : 1;
      // Standing and price settle close matches. They never lift the wrong skill over the right one.
      const score = match * (0.75 + 0.1 * reputation + 0.1 * budgetFit + 0.05 * soundness);
      const wordsMatch = matchOfWords(words);
      return { capability, score, match, wordsMatch, reputation, samples, budgetFit, fits: match >= FIT };
    })
    .sort((a, b) => Number(b.fits) - Number(a.fits) || b.score - a.score)
    .slice(0, limit);
  return { fits: items.some((item) => item.fits), items };
}
