import { queueSchema } from '../../server/domain/queue';
import { FRESH_TEST, isConclusive, observe } from '../../server/review/oversight/flag-test';
import { drawSeed, type Random } from '../../server/review/seeds/draw';

export const DEFAULT_RATE = queueSchema.parse({ name: 'Any' }).seedRate;

export interface Kind {
  name: string;
  items: number;
  /** The chance of catching a fault in the nth item. */
  catches(item: number): number;
}

/** Works one reviewer through their items, testing after each. Every real item is valid, so it tells nothing. */
function isFlagged({ items, catches }: Kind, random: Random): boolean {
  let test = FRESH_TEST;
  for (let item = 0; item < items; item++) {
    if (drawSeed(DEFAULT_RATE, random) === 'faulty') test = observe(test, random() < catches(item));
    if (isConclusive(test)) return true;
  }
  return false;
}

export function shareFlagged(kind: Kind, reviewers: number, random: Random): number {
  return Array.from({ length: reviewers }, () => isFlagged(kind, random)).filter(Boolean).length / reviewers;
}
