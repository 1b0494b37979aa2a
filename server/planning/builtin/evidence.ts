import { argumentsIn, type Arguments } from './arguments';
import { CLAIM, claimOn, type Profile } from './cards/profile';
import type { SlotKind } from './cards/slots';
import { askingFor } from './intent';
import type { Clause } from './text/clauses';
import { LIGHT_VERBS, PREPOSITIONS, isGeneral, isVerb, synonymsOf } from './text/english';
import { isTelling, type Token } from './text/tokens';

/** What one skill makes of one clause. */
export interface Reading {
  profile: Profile;
  args: Arguments;
  /** How far it accounts for each token, from 0 to 1. */
  explains: Map<Token, number>;
  /** Orders the skills for one clause. It has no fixed scale. */
  score: number;
  /** The share of the skill's name that the clause says. */
  named: number;
  /** The skill needs an identifier that the request does not lead to. */
  lacksKey?: boolean;
}

/** How much a term says, from 0 to 1, given how many of the skills at hand use it. */
export type Rarity = (term: string) => number;

export function rarityAmong(profiles: Profile[]): Rarity {
  const known = new Map<string, number>();
  return (term) => {
    const holders = (): number =>
      profiles.filter(({ vocabulary }) => (vocabulary.get(term) ?? 0) > CLAIM.aside).length;
    const rarity = known.get(term) ?? 1 / (1 + 0.2 * Math.log2(Math.max(1, holders())));
    known.set(term, rarity);
    return rarity;
  };
}

const GENERAL_WEIGHT = 0.4;
const TELLING_WEIGHT = 0.9;
const DETAIL_WEIGHT = 0.7;

export const isSpecific = (token: Token): boolean =>
  token.terms.some((term) => !isGeneral(term) && !isTelling(term));

/** A word that is no verb or adverb by its looks. */
function isNoun(token: Token | undefined): token is Token {
  return (
    token?.kind === 'word' &&
    isSpecific(token) &&
    !/(?:ed|ing|ly)$/.test(token.lower) &&
    !token.terms.some(isVerb)
  );
}

function weightOf(token: Token): number {
  if (token.kind === 'code') return 1;
  if (token.kind !== 'word') return token.kind === 'mark' || token.kind === 'number' ? 0 : 0.3;
  if (token.terms.length === 0) return 0;
  if (token.terms.some(isTelling)) return TELLING_WEIGHT;
  // Scripts without spaces put a whole phrase in one token.
  return isSpecific(token) ? Math.sqrt(token.terms.length) : GENERAL_WEIGHT;
}

/** A value that merely could go in a field says less than one that the contract recognises. */
const PLAUSIBLE: Partial<Record<SlotKind, number>> = {
  identifier: 0.7,
  date: 1,
  money: 1,
  email: 1,
  url: 1,
  prose: 1,
};

function explain(profile: Profile, tokens: Token[], args: Arguments): Map<Token, number> {
  const explains = new Map<Token, number>();
  for (const token of tokens) {
    const claims = token.terms.map((term) => claimOn(profile, term));
    const claim = claims.reduce((sum, one) => sum + one, 0) / claims.length;
    if (claim > 0) explains.set(token, claim);
  }
  for (const [slot, mentions] of args) {
    for (const mention of mentions) {
      const claim = mention.certain ? 1 : (PLAUSIBLE[slot.kind] ?? (slot.required ? 0.2 : 0));
      for (const token of claim > 0 ? mention.tokens : [])
        explains.set(token, Math.max(claim, explains.get(token) ?? 0));
    }
  }
  return explains;
}

function overlap(terms: Set<string>, other: Set<string>): number {
  const shared = [...terms].filter((term) => other.has(term)).length;
  return shared / (terms.size + other.size - shared || 1);
}

/** Where the subject has been named and a preposition leads on to details: "the square | of the monthly payment". */
function endOfHead(tokens: Token[]): number {
  const subject = tokens.findIndex((token) => isSpecific(token) && !token.terms.some(isVerb));
  const end = tokens.findIndex(
    ({ lower }, index) => subject >= 0 && index > subject && PREPOSITIONS.has(lower),
  );
  return end < 0 ? tokens.length : end;
}

export function gainOf({ explains }: Pick<Reading, 'explains'>, tokens: Token[], rarity: Rarity): number {
  const head = endOfHead(tokens);
  return tokens.reduce((sum, token, index) => {
    const [term] = token.kind === 'word' ? token.terms : [];
    const claim = explains.get(token) ?? 0;
    return (
      sum +
      (token.kind === 'number'
        ? Math.floor(claim)
        : weightOf(token) * claim * (term ? rarity(term) * (index < head ? 1 : DETAIL_WEIGHT) : 1))
    );
  }, 0);
}

export function read(profile: Profile, tokens: Token[], rarity: Rarity): Reading {
  const args = argumentsIn(profile, tokens);
  const explains = explain(profile, tokens, args);
  const terms = tokens.flatMap((token) => (token.kind === 'word' ? token.terms : []));
  const said = new Set(terms);
  const pairs = terms.filter((term, index) => profile.pairs.has(`${terms[index - 1]} ${term}`)).length;
  const likeness = Math.max(0, ...profile.examples.map((example) => overlap(said, example)));
  const nameSaid = profile.nameTerms.filter(
    (term) => said.has(term) || synonymsOf(term).some((other) => said.has(other)),
  );
  // A value counts once, however many words it takes.
  const recognised = [...args.values()].flat().filter(({ certain }) => certain);
  const counted = tokens.filter((token) => !recognised.some((mention) => mention.tokens.indexOf(token) > 0));
  const score =
    gainOf({ explains }, counted, rarity) +
    0.25 * Math.min(recognised.length, 2) +
    0.2 * Math.min(pairs, 3) +
    0.5 * likeness +
    (0.8 * nameSaid.length) / (profile.nameTerms.length + 0.5);
  return { profile, args, explains, score, named: nameSaid.length / (profile.nameTerms.length || 1) };
}

/** What is missed by not knowing a word. Names, and whatever follows "about", are mostly material to work on. */
function missOf(token: Token, clause: Clause, takesAnything: boolean): number {
  if (token.terms.some(isTelling) || (token.kind !== 'word' && token.kind !== 'code')) return 0;
  const before = clause.tokens.slice(0, clause.tokens.indexOf(token));
  if (token.kind === 'code') return takesAnything ? 0.1 : /^[a-z]+-\d+$/i.test(token.text) ? 1 : 0.2;
  if (token.proper) return takesAnything ? 0.15 : 0.7;
  const aside = before.some(({ lower }) => PREPOSITIONS.has(lower)) && before.some(isSpecific);
  return weightOf(token) * (aside ? 0.45 : isNoun(token) || token === clause.verb ? 1 : 0.6);
}

/** Whether a card's word is bent to another meaning by the noun beside it, as "ticket" is in "concert ticket". */
function isBent(token: Token, { tokens }: Clause, claim: (token: Token) => number): boolean {
  const index = tokens.indexOf(token);
  const [before, after] = [tokens[index - 1], tokens[index + 1]];
  const foreign = (other: Token | undefined): boolean => isNoun(other) && claim(other) === 0;
  return (
    token.kind === 'word' &&
    (foreign(before) ||
      (foreign(after) && !after?.proper && !token.terms.some(isVerb) && !/[^s]s$/.test(after?.lower ?? '')))
  );
}

/** How much of a clause some skills account for between them, from 0 to 1. */
export function coverageOf(clause: Clause, readings: Reading[]): number {
  const claim = (token: Token): number =>
    Math.max(0, ...readings.map(({ explains }) => explains.get(token) ?? 0));
  const takesAnything = readings.some(
    ({ profile }) =>
      profile.plainText ||
      profile.inputs.some(({ kind, required }) => required && (kind === 'name' || kind === 'string')),
  );
  let [found, missed, anchored] = [0, 0, false];
  for (const token of clause.tokens) {
    const strength = claim(token);
    if (strength === 0) missed += missOf(token, clause, takesAnything);
    const bent = strength > 0 && isBent(token, clause, claim);
    found +=
      (token.terms.some(isTelling) ? 0.2 : weightOf(token)) *
      Math.min(1, strength + 0.2) *
      Math.sign(strength) *
      (bent ? 0.5 : 1);
    anchored ||= strength >= CLAIM.example && (token.kind === 'code' || isSpecific(token));
  }
  // Words such as "status" and "price" carry a clause only when it has nothing else to say.
  const general = clause.tokens.filter((token) => token.kind === 'word' && !token.terms.some(isTelling));
  if (!anchored && (missed > 0.2 || general.reduce((sum, token) => sum + claim(token), 0) < 0.7)) return 0;
  return found / (found + missed || 1);
}

/** Whether a clause commands the very thing that a skill does. Its other words are then material, known or not. */
export function commands(clause: Clause, { profile, explains }: Reading): boolean {
  if (profile.action) {
    const word = askingFor(clause, profile.action);
    const objects = clause.tokens.filter(
      (token) => token !== word && (token.kind === 'code' || isSpecific(token)),
    );
    const bare = word?.terms.some((term) => LIGHT_VERBS.has(term) || isGeneral(term)) ?? true;
    return (
      objects.some((token) => (explains.get(token) ?? 0) >= CLAIM.example) ||
      (!bare && !objects.some((token) => isNoun(token) && !token.proper))
    );
  }
  const { verb } = clause;
  if (!verb || !isSpecific(verb) || verb.terms.some((term) => LIGHT_VERBS.has(term))) return false;
  const names = [...profile.verbs, ...profile.nameTerms];
  const open = profile.plainText || profile.inputs.some(({ kind }) => kind === 'prose');
  return (
    open &&
    (explains.get(verb) ?? 0) >= 0.6 &&
    verb.terms.some(
      (term) => profile.plainText || [term, ...synonymsOf(term)].some((one) => names.includes(one)),
    )
  );
}
