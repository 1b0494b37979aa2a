import { CLAIM, claimOn, type Profile } from '../cards/profile';
import type { Slot, SlotKind } from '../cards/slots';
import { PREPOSITIONS, isGeneral, isVerb, synonymsOf } from '../text/english';
import { isTelling, type Token } from '../text/tokens';
import { argumentsIn, type Arguments } from '../values/arguments';
import type { Mention } from '../values/mentions';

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
  /** The clause gives a value of the very kind that the skill is named for. */
  owns: boolean;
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

/** What each kind of evidence adds to a score. One specific word that a card's name or tags use adds 1. */
const WORTH = {
  general: 0.4,
  telling: 0.9,
  detail: 0.7,
  verb: 1.4,
  value: 0.25,
  ownValue: 0.3,
  pair: 0.2,
  example: 0.5,
  name: 0.8,
  subject: 0.4,
  fullName: 0.6,
  fieldNamed: 0.2,
  fieldLacking: -0.15,
  wordUnsaid: -0.1,
};

export const isSpecific = (token: Token): boolean =>
  token.terms.some((term) => !isGeneral(term) && !isTelling(term));

export function weightOf(token: Token): number {
  if (token.kind === 'code') return 1;
  if (token.kind !== 'word') return token.kind === 'mark' || token.kind === 'number' ? 0 : 0.3;
  if (token.terms.length === 0) return 0;
  if (token.terms.some(isTelling)) return WORTH.telling;
  // Scripts without spaces put a whole phrase in one token.
  return isSpecific(token) ? Math.sqrt(token.terms.length) : WORTH.general;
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
    // Half of a brand's name is not that word: "PayPal" is not about paying.
    const claim =
      token.proper && token.kind === 'word' && claims.includes(0)
        ? 0
        : claims.reduce((sum, one) => sum + one, 0) / claims.length;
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

/** The weight of those tokens that a skill accounts for. */
export function gainOf({ explains }: Pick<Reading, 'explains'>, tokens: Token[], rarity: Rarity): number {
  const head = endOfHead(tokens);
  const gains = tokens.map((token, index) => {
    const claim = explains.get(token) ?? 0;
    const [term] = token.terms;
    if (token.kind === 'number') return Math.floor(claim);
    if (token.kind !== 'word' || !term) return weightOf(token) * claim;
    const stress =
      (index < head ? 1 : WORTH.detail) * (token.role === 'verb' && isSpecific(token) ? WORTH.verb : 1);
    return weightOf(token) * claim * rarity(term) * stress;
  });
  return gains.reduce((sum, gain) => sum + gain, 0);
}

/** A topic to filter by is also the topic of other skills, so it counts only once the skill's own subject is named. */
function argumentsThatCount(profile: Profile, tokens: Token[]): Arguments {
  const args = argumentsIn(profile, tokens);
  if (
    tokens.some(({ terms }) =>
      terms.some((term) => !isGeneral(term) && claimOn(profile, term) >= CLAIM.headline),
    )
  )
    return args;
  const isTopic = ({ kind, required, values }: Slot, [mention]: Mention[]): boolean => {
    // "Invoice" may choose the option "billing", but does not say that a list is wanted.
    const alludes = mention?.tokens.every(
      ({ proper, role, lower }) =>
        !proper && role === 'noun' && !String(mention.value).toLowerCase().includes(lower),
    );
    return !required && values.length > 0 && (kind === 'string' || (kind === 'choice' && alludes === true));
  };
  return new Map([...args].filter(([slot, mentions]) => !isTopic(slot, mentions)));
}

/** Of skills that do much the same, the one is meant whose name is said in full and whose fields the request gives. */
function exactnessOf(
  { inputs, nameTerms, verbs, capability }: Profile,
  args: Arguments,
  said: Set<string>,
): number {
  const isNamed = ({ label }: Slot): boolean =>
    label.every((term) => said.has(term)) && !label.every((term) => nameTerms.includes(term));
  // Other kinds of value can come from the request's own words, or from another skill.
  const isTyped = ({ kind, values }: Slot): boolean =>
    values.length === 0 && !['prose', 'structure', 'choice', 'identifier'].includes(kind);
  const needed = inputs.filter(({ required }) => required);
  const lacking = needed.filter((slot) => isTyped(slot) && !args.has(slot) && !isNamed(slot));
  const unsaid = nameTerms.filter((term) => !said.has(term));
  // A card with tags is meant to be found by other words than its name.
  const telling =
    capability.tags.length > 0 ? [] : unsaid.filter((term) => !isGeneral(term) && !verbs.includes(term));
  return (
    WORTH.fullName * Number(nameTerms.length > 2 && unsaid.length === 0) +
    WORTH.fieldNamed * Math.min(4, needed.filter(isNamed).length) +
    WORTH.fieldLacking * Math.min(3, lacking.length) +
    WORTH.wordUnsaid * Math.min(2, telling.length)
  );
}

export function read(profile: Profile, tokens: Token[], rarity: Rarity): Reading {
  const { nameTerms, pairs, examples } = profile;
  const args = argumentsThatCount(profile, tokens);
  const explains = explain(profile, tokens, args);
  const terms = tokens.flatMap((token) => (token.kind === 'word' ? token.terms : []));
  const said = new Set(terms.flatMap((term) => [term, ...synonymsOf(term)]));
  const nameSaid = nameTerms.filter((term) => said.has(term)).length;

  // A field's values count once, however many there are and however many words they take.
  const recognised = [...args].filter(([, mentions]) => mentions.some(({ certain }) => certain));
  const repeats = recognised.flatMap(([, mentions]) =>
    mentions.flatMap((mention) => mention.tokens).slice(1),
  );
  const counted = tokens.filter(
    (token, index) =>
      !repeats.includes(token) &&
      (!token.terms[0] || tokens.findIndex(({ terms: [term] }) => term === token.terms[0]) === index),
  );
  // An order number is first of all for the skill that is about orders.
  const owns = recognised.some(
    ([{ kind, label }]) => kind !== 'choice' && label.some((term) => nameTerms.includes(term)),
  );
  const subject = tokens.find((token) => token.role === 'noun' && token.kind === 'word' && isSpecific(token));

  const score =
    exactnessOf(profile, args, said) +
    gainOf({ explains }, counted, rarity) +
    WORTH.value * Math.min(recognised.length, 2) +
    WORTH.ownValue * Number(owns) +
    WORTH.pair * Math.min(3, terms.filter((term, index) => pairs.has(`${terms[index - 1]} ${term}`)).length) +
    WORTH.example * Math.max(0, ...examples.map((example) => overlap(new Set(terms), example))) +
    (WORTH.name * nameSaid) / (nameTerms.length + 0.5) +
    WORTH.subject * Number(!owns && Boolean(subject?.terms.some((term) => nameTerms.includes(term))));
  return { profile, args, explains, score, owns, named: nameSaid / (nameTerms.length || 1) };
}
