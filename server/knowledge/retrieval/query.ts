import type { Platform } from '../../platform/platform';
import { termsOf } from '../../search/terms';
import { rarity } from '../../search/text-index';
import { termKeyOf } from '../keys';
import { extraTerms, hashTerm } from './terms';

const MOST_TERMS = 16;
const MOST_RESPELLED = 3;
/** A guess at what was meant counts for less than what was typed. */
const RESPELLED_WORTH = 0.8;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

export interface QueryTerm {
  hash: number;
  /** How many passages hold it. */
  holders: number;
  /** What a passage gains by it, on the scale of `TextIndex.match`. */
  worth: number;
}

/** Two letters swapped, one too many or one missing. A wrong letter, or a slip at either end, too often makes another word. */
function respellings(word: string): string[] {
  const words = [...word].flatMap((letter, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    if (at === 0) return [];
    const missing = LETTERS.map((other) => before + other + letter + after);
    return after ? [before + after[0] + letter + after.slice(1), before + after, ...missing] : missing;
  });
  return termsOf(words.join(' '));
}

async function holdersOf({ pool }: Platform, hashes: number[]): Promise<Map<number, number>> {
  const { rows } = await pool.query<{ id: number; passages: number }>({
    name: 'knowledge-terms',
    text: 'SELECT id, passages FROM "Term" WHERE id = ANY($1::int[])',
    values: [hashes],
  });
  return new Map(rows.map(({ id, passages }) => [id, passages]));
}

/** The terms of a query that the corpus has, the rarest first. */
export async function termsOfQuery(platform: Platform, query: string): Promise<QueryTerm[]> {
  const hash = (term: string): number => hashTerm(termKeyOf(platform), term);
  const typed = new Set(termsOf(query).map(hash));
  const hashes = [...typed, ...extraTerms(query).map(hash)];
  const known = await holdersOf(platform, [0, ...hashes]);
  const total = known.get(0) ?? 0;
  known.delete(0);
  const termOf = ([id, holders]: [number, number], share = 1): QueryTerm => ({
    hash: id,
    holders,
    worth: share * rarity(holders, total),
  });
  const terms = [...known].map((entry) => termOf(entry));

  const unknown = [...new Set(query.toLowerCase().match(/\b[a-z]{5,16}\b/g))].filter((word) =>
    termsOf(word).some((term) => !known.has(hash(term))),
  );
  const guesses = unknown.slice(0, MOST_RESPELLED).map((word) => respellings(word).map(hash));
  const guessed = guesses.length > 0 ? [...(await holdersOf(platform, guesses.flat()))] : [];
  for (const ofWord of guesses) {
    const [commonest] = guessed.filter(([id]) => ofWord.includes(id)).sort((a, b) => b[1] - a[1]);
    if (commonest && !terms.some((term) => term.hash === commonest[0]))
      terms.push(termOf(commonest, RESPELLED_WORTH));
  }

  // A word that no passage has still makes the query longer, and each match a smaller part of it.
  const asked = terms.reduce((sum, { worth }) => sum + worth, Math.max(0, typed.size - terms.length));
  return terms
    .sort((a, b) => a.holders - b.holders)
    .slice(0, MOST_TERMS)
    .map((term) => ({ ...term, worth: term.worth / Math.sqrt(asked) }));
}
