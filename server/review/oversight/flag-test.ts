import { z } from 'zod';

/** The chance that a diligent reviewer is ever flagged, however long they work, is at most this. */
export const FALSE_FLAG_BOUND = 0.02;
/** How often a diligent reviewer gets a seed wrong, at most; and one who is not looking, at least. */
const DILIGENT_ERROR = 0.1;
const CARELESS_ERROR = 0.9;

export const testSchema = z.object({ seeds: z.int(), evidence: z.number() });
export type Test = z.infer<typeof testSchema>;
export const FRESH_TEST: Test = { seeds: 0, evidence: 0 };

/**
 * Takes in one seed. `evidence` is a likelihood ratio of careless to diligent, averaged over every seed
 * at which the carelessness might have begun, the nth with weight 1/(n(n+1)). Those weights sum to 1, so
 * Ville's inequality bounds the chance that it ever reaches 1/α by α. It may therefore be looked at after
 * every decision, and a long good record does not hide a recent lapse.
 */
export function observe(test: Test, correct: boolean): Test {
  const seeds = test.seeds + 1;
  const ratio = correct ? (1 - CARELESS_ERROR) / (1 - DILIGENT_ERROR) : CARELESS_ERROR / DILIGENT_ERROR;
  // Capped, since JSON has no infinity.
  return { seeds, evidence: Math.min(1e12, (test.evidence + 1 / (seeds * (seeds + 1))) * ratio) };
}

export const isConclusive = ({ evidence }: Test): boolean => evidence >= 1 / FALSE_FLAG_BOUND;
