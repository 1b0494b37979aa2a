import { z } from 'zod';
import { termsOf } from '../../../search/terms';
import { changeAsked } from '../../builtin/match/intent';
import { clausesOf, type Clause } from '../../builtin/text/clauses';
import { onlyReads, wordSet } from '../../builtin/text/english';
import { tokenize } from '../../builtin/text/tokens';

/** The embedding model reads little further, so a longer request could hide a part from the cache. */
export const MAX_CACHED_LENGTH = 600;

/** All that the cache keeps of a request's words. Each word is a hash, and each list is sorted. */
export const wordingSchema = z.object({
  /** What an embedding barely sees: "freeze my card" and "why is my card frozen?" are almost one point. */
  form: z.enum(['forbids', 'changes', 'asks', 'commands', 'tells']),
  /** How many things it asks for. A report of trouble is one. */
  asks: z.int(),
  /** The stems of the words that carry meaning. */
  terms: z.array(z.int()),
  /** Those, every word as it is spelt, and every two words in a row. */
  features: z.array(z.int()),
});
export type Wording = z.infer<typeof wordingSchema>;

const ASKING = wordSet('what why how when where who which whether if');

/** FNV-1a, cut to a size that V8 keeps unboxed. */
export function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at += 1) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash >>> 2;
}

const hashed = (words: string[]): number[] => [...new Set(words.map(hashOf))].sort((a, b) => a - b);

function formOf(clauses: Clause[], words: string[]): Wording['form'] {
  if (clauses.some(({ forbids }) => forbids)) return 'forbids';
  if (clauses.some(changeAsked)) return 'changes';
  const asks = ({ mood, verb }: Clause): boolean =>
    mood === 'question' || (verb !== undefined && verb.terms.every(onlyReads));
  if (clauses.some(asks) || words.some((word) => ASKING.has(word))) return 'asks';
  return clauses.some(({ mood }) => mood === 'command') ? 'commands' : 'tells';
}

export function wordingOf(text: string): Wording {
  const tokens = tokenize(text);
  // Ids, amounts and addresses differ between requests that want the same plan, so only their kind counts.
  const words = tokens.flatMap(({ kind, lower }) =>
    kind === 'mark' ? [] : kind === 'word' || kind === 'quote' ? lower.split(/\s+/) : `<${kind}>`,
  );
  const terms = [
    ...termsOf(words.filter((word) => !word.startsWith('<')).join(' ')),
    ...tokens.flatMap((token) => (token.kind === 'word' ? token.terms : [])),
  ];
  const spelt = words.flatMap((word, at) => [` ${word}`, ...(at > 0 ? [`${words[at - 1]} ${word}`] : [])]);
  const clauses = clausesOf(text, tokens, () => false);
  return {
    form: formOf(clauses, words),
    asks: Math.max(1, clauses.filter(({ mood }) => mood !== 'statement').length),
    terms: hashed(terms),
    features: hashed([...terms, ...spelt]),
  };
}
