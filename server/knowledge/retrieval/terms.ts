import { createHmac } from 'node:crypto';
import { termsOf } from '../../search/terms';
import { weigh } from '../../search/text-index';
import type { Passage } from '../files/passages';

/** A passage is several times the length of the card that the weights are scaled for. */
const WEIGHTS = { title: 3, keywords: 4, section: 2, text: 1 };

/** Numbers say what a document is about ("error 809"), and "Wi-Fi" is also written "wifi". */
export function extraTerms(text: string): string[] {
  const joined = (text.match(/\b\p{L}{1,20}-\p{L}{1,20}\b/gu) ?? []).map((pair) =>
    pair.replace('-', '').toLowerCase(),
  );
  return [...(text.match(/\b\d{2,20}\b/g) ?? []), ...termsOf(joined.join(' '))];
}

/** Never 0, which stands for every passage. */
export const hashTerm = (key: Uint8Array, term: string): number =>
  createHmac('sha256', key).update(term).digest().readInt32BE() || 1;

/** Returns what gives each passage of one document its index entries. */
export function weighPassage(
  key: Uint8Array,
  title: string,
  keywords: string[],
): (passage: Passage) => { terms: number[]; weights: number[] } {
  const hashes = new Map<string, number>();
  return ({ text, section }) => {
    const fields = [
      { text: title, weight: WEIGHTS.title },
      { text: keywords.join(' '), weight: WEIGHTS.keywords },
      { text: section?.replace(/^Page \d+$/, '') ?? '', weight: WEIGHTS.section },
      { text, weight: WEIGHTS.text },
    ];
    const extra = fields
      .toReversed()
      .flatMap((field) => extraTerms(field.text).map((term): [string, number] => [term, field.weight / 2]));
    const weights = new Map<number, number>();
    for (const [term, weight] of weigh(fields, extra)) {
      const hash = hashes.get(term) ?? hashTerm(key, term);
      hashes.set(term, hash);
      weights.set(hash, Math.round(weight * 1000) / 1000);
    }
    const terms = [...weights.keys()].sort((a, b) => a - b);
    return { terms, weights: terms.map((term) => weights.get(term) ?? 0) };
  };
}
