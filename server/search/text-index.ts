import { termsOf } from './terms';

export interface TextField {
  text: string;
  /** How much one occurrence of a word counts. */
  weight: number;
}

export interface TextIndex {
  /** `more` adds weight to terms directly. */
  set(id: string, fields: TextField[], more?: [string, number][]): void;
  delete(id: string): void;
  /**
   * How well each visible document that shares a word with the query matches it: about 0.7 for a query
   * of one rare word that the document has. Hidden documents take no part in the statistics either, so a
   * score says nothing about them.
   */
  match(query: string, visible: { size: number; has(id: string): boolean }): Map<string, number>;
}

const SATURATION = 1;
/** A field longer than this many words counts each of them for less. */
const USUAL_LENGTH = 20;
/** Among three agents, a word that two share is not yet a common word. */
const IMAGINED_DOCUMENTS = 10;

/** BM25F's weight of each term, scaled to stay under 1. */
export function weigh(fields: TextField[], more: [string, number][]): Map<string, number> {
  const counts = new Map(more);
  for (const { text, weight } of fields) {
    const terms = termsOf(text);
    const each = weight / Math.max(1, 0.5 + (0.5 * terms.length) / USUAL_LENGTH);
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + each);
  }
  return new Map([...counts].map(([term, count]) => [term, count / (count + SATURATION)]));
}

/** 1 for a word that at most one document has, falling towards 0 for one that all have. */
export function rarity(holders: number, documents: number): number {
  const idf = (count: number): number => Math.log((documents + IMAGINED_DOCUMENTS + 1) / (count + 0.5));
  return idf(Math.max(1, holders)) / idf(1);
}

/** An inverted index in memory. PostgreSQL's own text ranking does not weigh words by their rarity. */
export function createTextIndex(): TextIndex {
  const postings = new Map<string, Map<string, number>>();
  const termsById = new Map<string, string[]>();

  function remove(id: string): void {
    for (const term of termsById.get(id) ?? []) {
      const holders = postings.get(term);
      holders?.delete(id);
      if (holders?.size === 0) postings.delete(term);
    }
    termsById.delete(id);
  }

  return {
    delete: remove,
    set(id, fields, more = []) {
      remove(id);
      const weights = weigh(fields, more);
      termsById.set(id, [...weights.keys()]);
      for (const [term, weight] of weights)
        postings.set(term, (postings.get(term) ?? new Map()).set(id, weight));
    },
    match(query, visible) {
      const scores = new Map<string, number>();
      let asked = 0;
      for (const term of new Set(termsOf(query))) {
        const holders = [...(postings.get(term) ?? [])].filter(([id]) => visible.has(id));
        const worth = rarity(holders.length, visible.size);
        asked += worth;
        for (const [id, weight] of holders) scores.set(id, (scores.get(id) ?? 0) + worth * weight);
      }
      // A long request needs more shared words than a short one, though not in proportion.
      for (const [id, found] of scores) scores.set(id, found / Math.sqrt(asked));
      return scores;
    },
  };
}
