import { DETERMINERS, PREPOSITIONS, QUESTION_WORDS, isVerb, wordSet } from './english';
import type { Token } from './tokens';

const BEFORE_A_VERB = wordSet(
  'i we you they he she ll d ve t not never just keep keeps kept will would should can could must please let',
);
const BEFORE_A_QUALITY = wordSet(
  'is are was were am m re be been being so very really too super pretty quite how seems looks feels',
);

/**
 * A guess at a word's part of speech, from its ending and its neighbours. It matters because a noun that
 * no card knows usually changes the subject, while a verb or an adjective is just another way to put it.
 */
export function roleOf(tokens: Token[], index: number): Token['role'] {
  const [before, token, after] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (token?.kind !== 'word' || token.proper) return 'noun';
  const lead = before?.lower ?? '';
  const beforeNoun = after?.kind === 'word' && after.terms.length > 0;
  if (/(?:ly|able|ible|ous|ful|less|ever)$/.test(token.lower)) return 'quality';
  const owned = lead === 's' && (tokens[index - 2]?.kind === 'date' || tokens[index - 2]?.proper);
  if (owned || DETERMINERS.has(lead) || (PREPOSITIONS.has(lead) && lead !== 'to')) {
    if (!/[^e]ed$/.test(token.lower)) return 'noun';
    return beforeNoun && lead !== 'that' ? 'quality' : 'verb';
  }
  if (BEFORE_A_VERB.has(lead) || before?.terms[0] === 'guid') return 'verb';
  if (before?.terms[0] === 'fault' && /['’]?t$|not$| to$/.test(lead)) return 'verb';
  if (/[^e]ed$/.test(token.lower)) return beforeNoun && !before?.terms.length ? 'quality' : 'verb';
  if (/...ing$/.test(token.lower)) return beforeNoun ? 'noun' : 'verb';
  if (BEFORE_A_QUALITY.has(lead) && !beforeNoun && !QUESTION_WORDS.has(tokens[index - 2]?.lower ?? 'what'))
    return 'quality';
  // "When does the bus leave?"
  const sentence = tokens.slice(Math.max(0, index - 5), index).map(({ lower }) => lower);
  if (
    !beforeNoun &&
    before?.terms.length &&
    /\b(?:does|did) (?:the|my|our|this) (?:(?:next|last|first) )?\S+$/.test(sentence.join(' '))
  )
    return 'verb';
  const takesObject =
    DETERMINERS.has(after?.lower ?? '') || ['me', 'us', 'it', 'them'].includes(after?.lower ?? '');
  return takesObject || (!before?.terms.length && token.terms.some(isVerb)) ? 'verb' : 'noun';
}

/** An acronym means one thing, whatever stands beside it. */
export function isAcronym({ kind, text, lower, proper, start }: Token): boolean {
  return (
    kind === 'word' &&
    (((proper || start === 0) && /^[A-Z]{3,6}$/.test(text)) || /^[b-df-hj-np-tv-xz]{3,5}$/.test(lower))
  );
}

/** A noun that is no name, and no participle such as "saying". */
export function isCommonNoun(token: Token | undefined): boolean {
  if (token?.kind !== 'word' || token.role !== 'noun' || token.terms.length === 0) return false;
  return (
    isAcronym(token) || (!token.proper && !token.lower.endsWith('ing') && !AFTER_A_NOUN.has(token.lower))
  );
}
const AFTER_A_NOUN = new Set([
  ...PREPOSITIONS,
  ...wordSet('due equal once since through toward towards via within worth'),
]);

/** What a verb is done to, up to its last noun or id. In "make Acme a sales quote for $5", that ends with "quote". */
export function objectOf(tokens: Token[], verb: Token): Token[] {
  const rest = tokens.slice(tokens.indexOf(verb) + 1);
  // "The shipping" and "a team meeting", but not "the order relating to".
  const isGerund = (token: Token): boolean => {
    const at = tokens.indexOf(token);
    const [before, after] = [tokens[at - 1]?.lower ?? '', tokens[at + 1]?.lower ?? '.'];
    return (
      token.lower.endsWith('ing') &&
      token.terms.length > 0 &&
      (DETERMINERS.has(before) || ['with', 'on', '.'].includes(after))
    );
  };
  const names = (token: Token): boolean => token.kind === 'code' || isCommonNoun(token) || isGerund(token);
  const first = rest.findIndex(names);
  const end = rest.findIndex(
    (token, at) => token.kind === 'mark' || PREPOSITIONS.has(token.lower) || (at > first && !names(token)),
  );
  return rest.slice(0, end < 0 ? rest.length : end).filter(names);
}
