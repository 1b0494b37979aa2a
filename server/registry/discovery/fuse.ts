import { CARD_WEIGHT } from './profile';

/** How close a query is to a skill's card, and to that together with its lessons. See `Space.closeness`. */
export interface Closeness {
  card: number;
  learned: number | null;
}

export interface Evidence {
  family: string;
  /** See `TextIndex.match`. */
  words: number;
  /** Absent with no model, and until the skill has been indexed. */
  closeness: Closeness | undefined;
  lessons: number;
}

/** The least match at which a skill is taken to be what was asked for. */
export const FIT = 0.4;

/** The evidence at which a match reaches `FIT`: of words alone, and of words with meaning. */
const ENOUGH_WORDS = 0.255;
const ENOUGH = 0.465;
const WORDS_WEIGHT = 0.9;
const CROWD_SIZE = 8;
const CROWD_WEIGHT = 0.7;
/** A small registry has no crowd, and must not take a faint likeness for a fit. */
const LEAST_CROWD = 0.5;
/**
 * Requests resemble other requests more than they resemble any card. Without this allowance, a skill with
 * lessons would draw requests away from one that has none.
 */
const LEARNED_ALLOWANCE = 0.5;
const CLEARLY_CLOSER = 0.2;

/** A skill that shares no word with the query, and is no closer than this, is not even a near miss. */
const UNRELATED = 0.25;

type Strength = (closeness: Closeness, words: number) => number;
const byCard: Strength = ({ card }, words) => card + WORDS_WEIGHT * words;
/** The card still counts, so that a skill that is mostly asked one thing is found for the others. */
const byLessons: Strength = ({ card, learned }, words) =>
  Math.max(card, learned ?? card) + WORDS_WEIGHT * words;

/** How well the also-rans do. When many skills are about as close as the best, that closeness says little. */
function crowdOf(candidates: Evidence[], strength: Strength): number {
  const byFamily = new Map<string, number>();
  for (const { family, closeness, words } of candidates) {
    if (closeness) byFamily.set(family, Math.max(byFamily.get(family) ?? 0, strength(closeness, words)));
  }
  const crowd = [...byFamily.values()].sort((a, b) => b - a).slice(2, 2 + CROWD_SIZE);
  return CROWD_WEIGHT * Math.max(LEAST_CROWD, crowd.reduce((sum, one) => sum + one, 0) / CROWD_SIZE);
}

/** `FIT` at enough evidence, and towards 1 beyond it. */
const rising = (share: number): number => 1 - (1 - FIT) ** share;

export const matchOfWords = (words: number): number => rising(words / ENOUGH_WORDS);

/** A lead can be below zero, and near misses must still keep their order. */
const matchOf = (lead: number): number =>
  lead >= ENOUGH ? rising(lead / ENOUGH) : FIT * Math.exp(lead / ENOUGH - 1);

/** Gives a match from 0 to 1 to each candidate that has anything to do with the query. */
export function fuse<T extends Evidence>(candidates: T[]): (T & { match: number })[] {
  const [cardCrowd, lessonCrowd] = [crowdOf(candidates, byCard), crowdOf(candidates, byLessons)];
  function match({ words, closeness, lessons }: Evidence): number {
    if (!closeness) return matchOfWords(words);
    if (closeness.learned === null) return matchOf(byCard(closeness, words) - cardCrowd);
    const allowance = (LEARNED_ALLOWANCE * lessons) / (lessons + CARD_WEIGHT);
    // When the card is by far the closer, the lessons gave no advantage to allow for.
    const waived = 2 * Math.max(0, closeness.card - closeness.learned - CLEARLY_CLOSER);
    return matchOf(byLessons(closeness, words) - lessonCrowd - Math.max(0, allowance - waived));
  }
  return candidates
    .filter(({ words, closeness }) => words > 0 || (closeness && byLessons(closeness, 0) > UNRELATED))
    .map((candidate) => ({ ...candidate, match: match(candidate) }));
}
