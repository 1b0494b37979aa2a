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
const ENOUGH = 0.5;
const WORDS_WEIGHT = 0.9;
const CROWD_WEIGHT = 0.7;
/** A small registry has no crowd, and must not take a faint likeness for a fit. */
const LEAST_CROWD = 0.5;
/** How much more is asked of a skill that has learned all it can: requests resemble requests more than cards. */
const LEARNED_BAR = 0.45;
/** This far beyond enough, a card fits whatever its skill has mostly been asked. */
const CLEAR = 0.3;

const matchOf = (evidence: number, enough: number): number =>
  1 - (1 - FIT) ** (Math.max(0, evidence) / enough);

const strengthOf = ({ card, learned }: Closeness, words: number): number =>
  Math.max(card, learned ?? card) + WORDS_WEIGHT * words;

/** How well the also-rans do. When many skills are about as close as the best, that closeness says little. */
function crowdOf(candidates: Evidence[]): number {
  const byFamily = new Map<string, number>();
  for (const { family, closeness, words } of candidates) {
    if (closeness) byFamily.set(family, Math.max(byFamily.get(family) ?? 0, strengthOf(closeness, words)));
  }
  const crowd = [...byFamily.values()].sort((a, b) => b - a).slice(2, 10);
  return Math.max(LEAST_CROWD, crowd.reduce((sum, strength) => sum + strength, 0) / 8);
}

/** Turns each candidate's evidence into a match from 0 to 1, and says whether that is a fit. */
export function fuse<T extends Evidence>(candidates: T[]): (T & { match: number; fits: boolean })[] {
  const crowd = CROWD_WEIGHT * crowdOf(candidates);
  return candidates.map((candidate) => {
    const { words, closeness, lessons } = candidate;
    if (!closeness) return { ...candidate, match: matchOf(words, ENOUGH_WORDS), fits: words >= ENOUGH_WORDS };
    const lead = strengthOf(closeness, words) - crowd;
    const bar = closeness.learned === null ? 0 : (LEARNED_BAR * lessons) / (lessons + 3);
    const fits = lead >= ENOUGH + bar || closeness.card - crowd >= ENOUGH + CLEAR;
    return { ...candidate, match: matchOf(lead, ENOUGH), fits };
  });
}
