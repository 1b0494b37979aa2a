import { CLAIM, claimOn, onlyFilters, type Profile } from '../cards/profile';
import type { Clause } from '../text/clauses';
import { AUXILIARIES, PREPOSITIONS, TRANSFORMS, isFault, wordSet } from '../text/english';
import { isAcronym } from '../text/roles';
import { isTelling, type Token } from '../text/tokens';
import { recognisedIn } from '../values/arguments';
import { namedIn } from '../values/named';
import { isSpecific, weightOf, type Reading } from './reading';

const CIRCUMSTANCE = wordSet('since whenever while until though although');
const AFTER_A_SUBJECT = wordSet('is are has have hasn isn keeps keep kept just won doesn');
const FORETELLS = wordSet('forecast predict');
const EMPTY_VERBS = wordSet('get give take put');

type Claim = (token: Token) => number;

export const isNoun = (token: Token | undefined): token is Token =>
  token?.kind === 'word' && token.role === 'noun' && isSpecific(token);

/** A quotation that is too long to be a name or a label. */
export const isPassage = ({ kind, text }: Token): boolean => kind === 'quote' && text.split(' ').length > 3;

/** What is missed by not knowing a token. Names, and whatever follows "about", are mostly material to work on. */
function missOf(token: Token, { tokens, verb }: Clause, takesAnything: boolean): number {
  const before = tokens.slice(0, tokens.indexOf(token));
  if (token.kind === 'code') return takesAnything ? 0.1 : /^[a-z]+-\d+$/i.test(token.text) ? 1 : 0.2;
  if (isPassage(token)) return takesAnything ? 0 : 1.2;
  if (token.kind !== 'word' || token.terms.some(isTelling)) return 0;
  if (token.terms.length === 0) return 0;
  if (takesAnything && before.some(({ lower }) => lower === 'about')) return 0.15;
  if (token.proper) return before.at(-1)?.proper ? 0 : takesAnything ? 0.15 : 0.65;
  if (token === verb)
    return token.terms.some((term) => TRANSFORMS.has(term) || FORETELLS.has(term)) ? 2 : weightOf(token);
  const aside =
    before.some(({ lower }) => PREPOSITIONS.has(lower) || CIRCUMSTANCE.has(lower)) && before.some(isSpecific);
  return weightOf(token) * (isNoun(token) ? 1 : 0.45) * (aside ? 0.5 : 1);
}

/** Whether a card's word is bent to another meaning by the noun beside it, as "ticket" is in "concert ticket". */
function isBent(token: Token, { tokens }: Clause, claim: Claim, takesAnything: boolean): boolean {
  if (token.kind !== 'word' || token.role !== 'noun' || isAcronym(token)) return false;
  const index = tokens.indexOf(token);
  const [before, after] = [tokens[index - (tokens[index - 1]?.lower === 's' ? 2 : 1)], tokens[index + 1]];
  const foreign = (other: Token | undefined): boolean =>
    isNoun(other) && claim(other) === 0 && !(takesAnything && other.proper);
  return foreign(before) || (foreign(after) && !after?.proper && !/[^s]s$/.test(after?.lower ?? ''));
}

function creditOf(token: Token, clause: Clause, claim: Claim, takesAnything: boolean): number {
  const strength = claim(token);
  if (strength === 0) return 0;
  if (token.terms.some(isTelling)) return 0.2;
  if (token.kind === 'date') return 0;
  if (token.kind === 'number') return Math.floor(strength);
  if (isBent(token, clause, claim, takesAnything)) return strength < CLAIM.headline ? 0 : weightOf(token) / 2;
  return (
    weightOf(token) *
    Math.min(1, strength + 0.2) *
    (isAcronym(token) && strength >= CLAIM.description ? 2 : 1)
  );
}

/** Whether a skill takes values that no card could list. One that needs structured input takes them from other skills. */
export function isOpenEnded({ plainText, inputs }: Profile): boolean {
  const kinds = inputs.flatMap(({ kind, required }) => (required ? kind : []));
  // An id with no pattern is looked up by whatever the request calls the thing.
  const [first] = inputs;
  const open =
    inputs.some(({ key, pattern }) => key && !pattern) ||
    (first?.kind === 'name' && first.values.length === 0);
  return (
    plainText || open || kinds.includes('name') || (kinds.includes('string') && !kinds.includes('structure'))
  );
}

/** Whether a word is part of a name, or only says what kind of thing is named, as in "the customer Acme". */
function saysWho(token: Token, { tokens }: Clause, readings: Reading[]): boolean {
  const before = tokens[tokens.indexOf(token) - 1];
  return readings.some(({ args }) => {
    const values = recognisedIn(args);
    if (values.includes(token)) return token.proper || (before !== undefined && values.includes(before));
    return [...args].some(
      ([{ kind, label }, [mention]]) =>
        kind === 'name' && mention?.certain && token.terms.some((term) => label.includes(term)),
    );
  });
}

/** "Customer" is on the card of any skill that takes a customer's id, and says nothing of what it does. */
function labelsAKey({ terms }: Token, readings: Reading[]): boolean {
  const labels = ({ inputs }: Profile): boolean =>
    inputs.some(({ kind, label }) => kind === 'identifier' && terms.some((term) => label.includes(term)));
  const isTopic = ({ vocabulary }: Profile): boolean =>
    terms.some((term) => vocabulary.get(term) === CLAIM.headline);
  return readings.some(({ profile }) => labels(profile)) && !readings.some(({ profile }) => isTopic(profile));
}

/** Whether a word that another skill is named or tagged for narrows a list: "the urgent tickets", "tickets about SSO". */
function narrows(token: Token, { tokens }: Clause, readings: Reading[], rivals: Reading[]): boolean {
  const at = tokens.indexOf(token);
  const [before, after] = [tokens[at - 1], tokens[at + 1]];
  const known = rivals.some(({ profile }) =>
    token.terms.some((term) => profile.vocabulary.get(term) === CLAIM.headline),
  );
  const qualifies =
    isNoun(after) &&
    !after.proper &&
    readings.some(({ profile }) => profile.nameTerms.includes(after.terms[0] ?? ''));
  return known && token.kind === 'word' && token.role !== 'verb' && (before?.lower === 'about' || qualifies);
}

/** A list can be had with no words at all, so it must be what the clause is about. */
function isAboutElse({ tokens, verb, mood }: Clause, readings: Reading[], unknown: Token[]): boolean {
  const subject = tokens.find((token) => token !== verb && isSpecific(token));
  if (subject) return mood === 'command' && isNoun(subject) && !subject.proper && unknown.includes(subject);
  const terms = tokens.flatMap((token) => token.terms);
  return !readings.some(
    ({ profile: { vocabulary, examples } }) =>
      terms.some((term) => vocabulary.get(term) === CLAIM.headline) ||
      examples.some(
        (example) => terms.filter((term) => example.has(term)).length > Math.max(1, terms.length / 2),
      ),
  );
}

/** In "someone stole my laptop", with no word of a fault, the verb is all the news. */
function isTheNews(token: Token, { tokens, mood }: Clause): boolean {
  const [subject, verb, owner] = tokens;
  const tells = mood === 'statement' && token === verb && !isNoun(subject) && owner?.lower === 'my';
  return tells && isSpecific(token) && !tokens.some(({ terms }) => terms.some(isFault));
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
  const found = sum(tokens, (token) => creditOf(token, clause, claim, takesAnything));
  // A word that another skill is named or tagged for is no padding, whatever its part of speech.
  const contested = (token: Token): boolean =>
    token.kind === 'word' &&
    !token.proper &&
    (isSpecific(token) ||
      token.terms.some(
        (term) => term === 'guid' || (term === 'price' && token.lower !== 'how much') || isFault(term),
      )) &&
    rivals.some((rival) => claimOn(rival.profile, token.terms[0] ?? '') >= CLAIM.description);
  const filters = readings.every(({ profile, args }) => onlyFilters(profile) && namedIn(args).length === 0);
  const passesOn =
    clause.mood === 'statement' &&
    readings.some(({ profile }) => profile.inputs.some(({ kind, required }) => required && kind === 'prose'));
  const missed = sum(unknown, (token) => {
    if (token.kind === 'code' && passesOn) return 0.3;
    if (token.period && clause.mood === 'question' && !takesAnything && !tokens.some(isSpecific)) return 0.9;
    if (isTheNews(token, clause)) return 1.2;
    const miss = missOf(token, clause, takesAnything);
    if (!takesAnything && contested(token)) return Math.max(miss, isSpecific(token) ? 0.9 : 0.8);
    return filters && isNoun(token) && !token.proper ? Math.max(miss, 1.5) : miss;
  });

  if (filters && unknown.some((token) => narrows(token, clause, readings, rivals))) return 0;
  if (filters && isAboutElse(clause, readings, unknown)) return 0;

  const handed =
    tokens.some((token) => isPassage(token) && claim(token) === 1) &&
    tokens.filter((token) => token.kind === 'word' && claim(token) > 0).length > 1;
  const anchors = tokens.filter(
    (token) =>
      (claim(token) > CLAIM.example || (handed && claim(token) === CLAIM.example)) &&
      creditOf(token, clause, claim, takesAnything) > 0 &&
      (isSpecific(token) ||
        token.kind === 'number' ||
        (claim(token) === CLAIM.headline && token.terms.some(isFault))),
  );
  const words = tokens.filter((token) => token.kind === 'word' && !token.terms.some(isTelling));
  const byCard: Claim = (token) =>
    Math.max(0, ...readings.flatMap(({ profile }) => token.terms.map((term) => claimOn(profile, term))));
  // Words such as "status" and "price" carry a clause only when it has nothing else to say.
  const carrying = words.filter((token) => !token.terms.some((term) => EMPTY_VERBS.has(term)));
  if (anchors.length === 0)
    return missed <= 0.2 && sum(carrying, claim) >= (takesAnything ? 1 : 0.7) ? found / (found + missed) : 0;
  // Knowing who a request is about is not knowing what it wants.
  const namesOne = readings.some(({ args }) => namedIn(args).length > 0);
  const topical = words.filter(
    (token) => isSpecific(token) && byCard(token) >= CLAIM.example && !labelsAKey(token, readings),
  );
  const occasion = tokens.findIndex(
    ({ lower }, index) =>
      index > tokens.indexOf(anchors[0] as Token) &&
      (lower === 'before' || lower === ',' || CIRCUMSTANCE.has(lower)),
  );
  const strange = unknown.filter(
    (token) => isNoun(token) && !token.proper && (occasion < 0 || tokens.indexOf(token) < occasion),
  );
  if (topical.length === 0 && (strange.length > 0 || unknown.some(contested))) return 0;
  if (
    topical.every((token) => saysWho(token, clause, readings)) &&
    (strange.some((token) => namesOne || !contested(token)) ||
      (AUXILIARIES.has(tokens[0]?.lower ?? '') &&
        unknown.some((token) => isSpecific(token) && !token.proper)))
  )
    return 0;
  // Nor are two lists worth joining for a clause that is about something else.
  if (filters && readings.length > 1 && topical.length <= 2 && !strange.every(contested)) return 0;

  // Two words that agree outweigh the story told around them: "the printer died just before my interview".
  const firm = anchors.filter(
    (token) => claim(token) === CLAIM.headline && !isBent(token, clause, claim, takesAnything),
  );
  const agreeing = tokens.filter(
    (token) =>
      claim(token) >= CLAIM.example &&
      (anchors.includes(token) || isSpecific(token) || token.terms.some(isFault)),
  );
  // So does the subject of a complaint, to a skill that deals with faults: "the printer has eaten my boarding pass".
  const complains =
    clause.mood === 'statement' &&
    firm.some(
      (token) => isNoun(token) && AFTER_A_SUBJECT.has(tokens[tokens.indexOf(token) + 1]?.lower ?? ''),
    ) &&
    readings.some(
      ({ profile }) =>
        claimOn(profile, 'fault') >= CLAIM.example && profile.inputs.every(({ pattern }) => !pattern),
    );
  const patience = complains ? 0.35 : firm.length > 0 && agreeing.length > 1 ? 0.55 : 1;
  return found / (found + patience * missed);
}
