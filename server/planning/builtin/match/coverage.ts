import { CLAIM, claimOn, type Profile } from '../cards/profile';
import type { Clause } from '../text/clauses';
import { LIGHT_VERBS, PREPOSITIONS, TRANSFORMS, isFault, isGeneral, synonymsOf } from '../text/english';
import { isAcronym } from '../text/roles';
import { isTelling, type Token } from '../text/tokens';
import { askingFor } from './intent';
import { isSpecific, weightOf, type Reading } from './reading';

type Claim = (token: Token) => number;

export const isNoun = (token: Token | undefined): token is Token =>
  token?.kind === 'word' && token.role === 'noun' && isSpecific(token);

/** What is missed by not knowing a token. Names, and whatever follows "about", are mostly material to work on. */
function missOf(token: Token, { tokens, verb }: Clause, takesAnything: boolean): number {
  const before = tokens.slice(0, tokens.indexOf(token));
  if (token.kind === 'code') return takesAnything ? 0.1 : /^[a-z]+-\d+$/i.test(token.text) ? 1 : 0.2;
  if (token.kind !== 'word' || token.terms.some(isTelling)) return 0;
  if (token.proper) return before.at(-1)?.proper ? 0 : takesAnything ? 0.15 : 0.65;
  if (token === verb) return token.terms.some((term) => TRANSFORMS.has(term)) ? 1.5 : weightOf(token);
  const aside = before.some(({ lower }) => PREPOSITIONS.has(lower)) && before.some(isSpecific);
  return weightOf(token) * (isNoun(token) ? 1 : 0.45) * (aside ? 0.5 : 1);
}

/** Whether a card's word is bent to another meaning by the noun beside it, as "ticket" is in "concert ticket". */
function isBent(token: Token, { tokens }: Clause, claim: Claim): boolean {
  if (token.kind !== 'word' || token.role !== 'noun' || isAcronym(token)) return false;
  const index = tokens.indexOf(token);
  const [before, after] = [tokens[index - (tokens[index - 1]?.lower === 's' ? 2 : 1)], tokens[index + 1]];
  const foreign = (other: Token | undefined): boolean => isNoun(other) && claim(other) === 0;
  return foreign(before) || (foreign(after) && !after?.proper && !/[^s]s$/.test(after?.lower ?? ''));
}

function creditOf(token: Token, clause: Clause, claim: Claim): number {
  const strength = claim(token);
  if (strength === 0) return 0;
  if (token.terms.some(isTelling)) return 0.2;
  if (token.kind === 'date') return 0;
  if (token.kind === 'number') return Math.floor(strength);
  if (isBent(token, clause, claim)) return strength < CLAIM.headline ? 0 : weightOf(token) / 2;
  return (
    weightOf(token) *
    Math.min(1, strength + 0.2) *
    (isAcronym(token) && strength >= CLAIM.description ? 2 : 1)
  );
}

/** Whether a skill takes values that no card could list. One that needs structured input takes them from other skills. */
function isOpenEnded({ plainText, inputs }: Profile): boolean {
  const kinds = inputs.flatMap(({ kind, required }) => (required ? kind : []));
  return plainText || kinds.includes('name') || (kinds.includes('string') && !kinds.includes('structure'));
}

/** How much of a clause some skills account for between them, from 0 to 1. */
export function coverageOf(clause: Clause, readings: Reading[], rivals: Reading[] = []): number {
  const { tokens } = clause;
  const claim: Claim = (token) => {
    const strength = Math.max(0, ...readings.map(({ explains }) => explains.get(token) ?? 0));
    // A general word turns up in the small print of any contract.
    return token.kind === 'word' && !isSpecific(token) && strength < CLAIM.example ? 0 : strength;
  };
  const takesAnything = readings.some(({ profile }) => isOpenEnded(profile));
  const sum = (some: Token[], of: Claim): number => some.reduce((total, token) => total + of(token), 0);
  const unknown = tokens.filter((token) => claim(token) === 0);
  const found = sum(tokens, (token) => creditOf(token, clause, claim));
  // A word that another skill is named or tagged for is no padding, whatever its part of speech.
  const contested = (token: Token): boolean =>
    token.kind === 'word' &&
    !token.proper &&
    (isSpecific(token) || token.terms.some((term) => term === 'guid' || isFault(term))) &&
    rivals.some((rival) => claimOn(rival.profile, token.terms[0] ?? '') >= CLAIM.description);
  const missed = sum(unknown, (token) =>
    Math.max(
      missOf(token, clause, takesAnything),
      !takesAnything && contested(token) ? (isSpecific(token) ? 0.9 : 0.8) : 0,
    ),
  );

  const anchors = tokens.filter(
    (token) =>
      claim(token) > CLAIM.example &&
      creditOf(token, clause, claim) > 0 &&
      (isSpecific(token) ||
        token.kind === 'number' ||
        (claim(token) === CLAIM.headline && token.terms.some(isFault))),
  );
  const words = tokens.filter((token) => token.kind === 'word' && !token.terms.some(isTelling));
  const byCard: Claim = (token) =>
    Math.max(0, ...readings.flatMap(({ profile }) => token.terms.map((term) => claimOn(profile, term))));
  // Words such as "status" and "price" carry a clause only when it has nothing else to say.
  if (anchors.length === 0) return missed <= 0.2 && sum(words, claim) >= 0.7 ? found / (found + missed) : 0;
  // Knowing who a request is about is not knowing what it wants.
  if (
    words.filter(isSpecific).every((token) => byCard(token) < CLAIM.example) &&
    unknown.some((token) => (isNoun(token) && !token.proper) || contested(token))
  )
    return 0;

  // Two words that agree outweigh the story told around them: "the printer died just before my interview".
  const firm = anchors.filter((token) => claim(token) === CLAIM.headline && !isBent(token, clause, claim));
  const agreeing = tokens.filter(
    (token) =>
      claim(token) >= CLAIM.example &&
      (anchors.includes(token) || isSpecific(token) || token.terms.some(isFault)),
  );
  const patience = firm.length > 0 && agreeing.length > 1 ? 0.55 : 1;
  return found / (found + patience * missed);
}

/** Whether a clause commands the very thing that a skill does. Its other words are then material, known or not. */
export function commands(clause: Clause, { profile, explains }: Reading): boolean {
  const claimed = (token: Token): boolean => (explains.get(token) ?? 0) >= CLAIM.example;
  if (profile.action) {
    const word = askingFor(clause, profile.action);
    const objects = clause.tokens.filter(
      (token) => token !== word && (token.kind === 'number' || isSpecific(token)),
    );
    const bare = word?.terms.some((term) => LIGHT_VERBS.has(term) || isGeneral(term)) ?? true;
    // "Book it" and "book a room" are for the skill that books rooms; "book a flight" is not.
    return objects.some(claimed) || (!bare && !objects.some((token) => isNoun(token) && !token.proper));
  }
  const { verb } = clause;
  if (!verb || !claimed(verb)) return false;
  if (!isSpecific(verb) || verb.terms.some((term) => LIGHT_VERBS.has(term))) {
    // "Write" and "search" say enough only to a skill that is named for nothing more, or that is handed earlier work.
    const unqualified = profile.nameTerms.every(
      (term) => isGeneral(term) || term.startsWith(verb.terms[0] ?? ''),
    );
    return (
      profile.plainText &&
      verb.terms.some((term) => profile.verbs.includes(term)) &&
      (unqualified || clause.follows || clause.refersBack)
    );
  }
  const names = [...profile.verbs, ...profile.nameTerms];
  const leads = verb.terms.some((term) => [term, ...synonymsOf(term)].some((one) => names.includes(one)));
  return profile.plainText || (leads && profile.inputs.some(({ kind }) => kind === 'prose'));
}
