import { stemmer } from 'stemmer';
import { WRITING, isWriter } from '../cards/finishers';
import { CLAIM, claimOn, type Action, type Profile } from '../cards/profile';
import type { Clause } from '../text/clauses';
import {
  ACQUIRES,
  CHANGES,
  LIGHT_VERBS,
  NEGATIONS,
  PREPOSITIONS,
  isFault,
  isGeneral,
  onlyReads,
  synonymsOf,
  wordSet,
} from '../text/english';
import { isCommonNoun } from '../text/roles';
import type { Token } from '../text/tokens';

/** After one of these, an action is being talked about rather than asked for. */
const TALK = wordSet('about whether if how why when what know explain regarding unless already');
const WANTS_IT_DONE = /^(?:can|could|may) (?:i|we|they) (?:please )?(?:get|have)\b/;
const stemOf = (token: Token): string => token.terms[0] ?? stemmer(token.lower);

/** "Refund policy" and "booking status" name something else than the action. */
function isQualifier(tokens: Token[], index: number): boolean {
  const next = tokens[index + 1];
  return (
    next?.kind === 'word' &&
    !next.proper &&
    !/[^e]ed$/.test(next.lower) &&
    next.terms.some((term) => isGeneral(term) && term !== 'full')
  );
}

/** Whether the word at this index is what the clause wants done: its verb, or the object of a light verb. */
function isWanted(clause: Clause, index: number): boolean {
  const { tokens, mood, verb } = clause;
  const before = tokens.slice(0, index);
  if (isQualifier(tokens, index) || before.some(({ lower }) => NEGATIONS.has(lower) || TALK.has(lower)))
    return false;
  if (tokens[index] === verb) return true;
  // "An invoice reminder"
  if (isCommonNoun(tokens[index + 1])) return false;
  // "$15 refund, please"
  if (
    before.every(({ terms, lower }) => terms.length === 0 || lower === 'full') &&
    tokens.at(-1 - Number(tokens.at(-1)?.kind === 'mark'))?.lower === 'please' &&
    mood !== 'question' &&
    !verb
  )
    return true;
  const words = before.map(({ lower }) => lower).join(' ');
  if (mood === 'statement' || (mood === 'question' && !WANTS_IT_DONE.test(words))) return false;
  if (verb && !LIGHT_VERBS.has(stemOf(verb))) return false;

  const governor = before.findLastIndex(
    (token) => LIGHT_VERBS.has(stemOf(token)) || ['be', 'have', 'please'].includes(token.lower),
  );
  const between = before.slice(governor + 1).map(({ lower }) => lower);
  if (before[governor] && stemOf(before[governor]) === 'ask' && between[0] === 'for') between.shift();
  // "Get me the invoice" asks for one that exists; "process the refund" does not.
  const fetches = ['get', 'give', 'send', 'need', 'want', 'like', 'open'].includes(
    stemOf(before[governor] ?? (tokens[index] as Token)),
  );
  if (
    fetches &&
    (/[^s]s$/.test(tokens[index]?.lower ?? '') ||
      (['the', 'latest', 'last', 'my', 'their', 'our'].includes(between.at(-1) ?? '') &&
        !/ /.test(tokens[index]?.lower ?? '')))
  )
    return false;
  return governor >= 0 && !between.some((word) => word !== 'to' && PREPOSITIONS.has(word));
}

/** "An invoice" is one to be made; "invoice 7" and "Acme's invoice" exist already. */
function isNew({ tokens, verb }: Clause, index: number): boolean {
  const making = verb && (verb === tokens[index] || MAKING.has(stemOf(verb)));
  return (
    Boolean(making) ||
    tokens
      .slice(Math.max(0, index - 4), index)
      .some(({ lower }) => ['a', 'an', 'new', 'another'].includes(lower))
  );
}
const MAKING = new Set(['creat', 'gener', 'make', 'rais', 'issu', 'prepar', 'draft', 'produc', 'cut']);

/** The word by which a clause asks for an action, if it does. */
export function askingFor(clause: Clause, { verbs, products }: Action): Token | undefined {
  const { tokens } = clause;
  // The last word of the first mention: "order" in "a purchase order".
  const isProduct = (token: Token | undefined): boolean =>
    token?.terms.some((term) => products.has(term)) ?? false;
  const product = tokens.findIndex((token, index) => isProduct(token) && !isProduct(tokens[index + 1]));
  if (product >= 0 && isNew(clause, product) && isWanted(clause, product)) return tokens[product];
  return tokens.find(
    (token, index) =>
      token.terms.some((term) => verbs.has(term)) &&
      (index !== product || isNew(clause, index)) &&
      isWanted(clause, index),
  );
}

/** Whether a clause might ask for an action in words that its card does not have. Only meaning can tell which. */
export function mayMeanAction({ tokens, mood, verb }: Clause, { verbs, products }: Action): boolean {
  const rules = ({ lower, terms }: Token): boolean =>
    NEGATIONS.has(lower) || TALK.has(lower) || terms.some((term) => verbs.has(term) || products.has(term));
  return mood === 'command' && verb !== undefined && !onlyReads(stemOf(verb)) && !tokens.some(rules);
}

/** The change that a clause asks for, whether or not any skill makes it. */
export function changeAsked(clause: Clause): string | undefined {
  const { tokens, verb } = clause;
  const index = verb ? tokens.indexOf(verb) : -1;
  const [term = '', next] = [verb?.terms[0], tokens[index + 1]];
  // "Send me…" and "update me on…" ask to be told; "order 1042" and "invoice INV-7" name a thing.
  const harmless = ['me', 'us'].includes(next?.lower ?? '') && ['send', 'updat', 'email'].includes(term);
  const names =
    ['order', 'invoic', 'file', 'call', 'messag', 'post'].includes(term) &&
    ['code', 'number'].includes(next?.kind ?? '');
  if (CHANGES.has(term) && !harmless && !names && !isQualifier(tokens, index)) return term;
  if (verb?.lower === 'tell' && next && (next.proper || ['them', 'him', 'her'].includes(next.lower)))
    return 'notifi';
  if (verb?.lower === 'remind' && tokens[index + 2]?.lower === 'to') return 'remind';
  if (
    verb?.lower === 'put' &&
    ['it', 'that', 'this', 'them'].includes(next?.lower ?? '') &&
    tokens[index + 2]?.lower === 'back'
  )
    return 'return';
  // "Get it replaced" has someone do it.
  const caused =
    verb?.lower === 'get' && ['it', 'this', 'them'].includes(next?.lower ?? '')
      ? tokens[index + 2]
      : undefined;
  if (caused?.lower.endsWith('ed') && caused.terms.some((one) => !onlyReads(one) && !isGeneral(one)))
    return caused.terms[0];
  const wanted = (token: Token, at: number): boolean => {
    const passive =
      /(?:ed|ing)$/.test(token.lower) && ['be', 'needs', 'it', 'this'].includes(tokens[at - 1]?.lower ?? '');
    const indefinite = tokens
      .slice(Math.max(0, at - 2), at)
      .some(({ lower }) => lower === 'a' || lower === 'an');
    // "My money back" names the change itself, where "my refund" may name a record of one.
    const owed =
      token.lower.includes(' ') && /^(?:my|our|their|his|her|the)$/.test(tokens[at - 1]?.lower ?? '');
    return (
      token !== verb &&
      ACTION_NOUNS.has(token.terms[0] ?? '') &&
      (passive || indefinite || owed) &&
      isWanted(clause, at)
    );
  };
  return (
    tokens.find(wanted)?.terms[0] ??
    (['creat', 'open', 'rais', 'log', 'setup', 'arrang', 'organis', 'organ'].includes(term) &&
    /^an?$|^another$/.test(next?.lower ?? '')
      ? 'creat'
      : undefined)
  );
}
const ACTION_NOUNS = new Set(
  [...CHANGES].filter((term) => !['updat', 'call', 'messag', 'email', 'text', 'set', 'file'].includes(term)),
);

/** "I need a laptop" asks for one, and is no job for a skill that finds faults in them, or texts that mention them. */
function wantsOneOf({ tokens }: Clause, profile: Profile): boolean {
  const { vocabulary, nameTerms } = profile;
  const repairs = (vocabulary.get('fault') ?? 0) >= CLAIM.description;
  const at = tokens.findIndex(
    ({ lower }, index) =>
      /^(?:need|want)s?$/.test(lower) && /^an(?:other)?$|^a$/.test(tokens[index + 1]?.lower ?? ''),
  );
  if (at < 0 || !(repairs || searchesTexts(profile)) || tokens.some(({ terms }) => terms.some(isFault)))
    return false;
  const thing = tokens.slice(at + 2).find(({ terms, lower }) => terms.length > 0 && lower !== 'new');
  const isOffered = (term: string): boolean =>
    repairs ? nameTerms.includes(term) : vocabulary.get(term) !== CLAIM.description;
  return thing?.terms.some((term) => !isGeneral(term) && !isOffered(term)) ?? false;
}

const MESSAGES = wordSet(
  'reply response answer apology note message email e-mail letter update explanation something',
);

export const namesMessage = ({ lower }: Token): boolean => MESSAGES.has(lower);

/** "Draft them a kind note" asks for a message to someone. "Write a poem" does not. */
export function asksForMessage({ verb, tokens }: Clause): boolean {
  return verb !== undefined && WRITING.has(stemOf(verb)) && tokens.some(namesMessage);
}

/** "How many did we sell in May?" asks for a figure over a period, which only a skill that takes dates can give. */
export function countsRecords({ tokens }: Clause): boolean {
  return (
    tokens.some(({ lower }) => lower === 'how many' || lower === 'how much') &&
    tokens.some(({ kind }) => kind === 'date') &&
    tokens.some(({ lower }) => lower === 'we' || lower === 'our') &&
    tokens.some(({ lower }) => ['did', 'were', 'have', 'had'].includes(lower))
  );
}

export function finds(verb: Token | undefined): boolean {
  return verb?.terms.some((term) => term === 'find' || synonymsOf('find').includes(term)) ?? false;
}

export function searchesTexts({ inputs }: Profile): boolean {
  return inputs.some(({ required, words }) => required && words.includes('query'));
}

/**
 * Whether a skill may serve a clause at all. One that changes things must be asked for in so many words,
 * and one that only reads is no answer to a request for a change.
 */
export function mayServe(clause: Clause, profile: Profile): boolean {
  if (profile.action) return askingFor(clause, profile.action) !== undefined;
  // "I have drafted a reply" does not ask for one.
  if (clause.mood === 'statement' && isWriter(profile)) return false;
  const change = changeAsked(clause);
  if (!change)
    return !wantsOneOf(clause, profile) && !(finds(clause.verb) && ACQUIRES.has(profile.verbs[0] ?? ''));
  const offered = [change, ...synonymsOf(change), ...(ACQUIRES.has(change) ? ACQUIRES : [])];
  // Whoever registers a skill as tier 1 may call it "Create a summary" or "Convert", and it is still theirs to do.
  if (
    profile.verbs.some(
      (verb) => offered.includes(verb) || (change === 'creat' && LIGHT_VERBS.has(verb) && verb !== 'get'),
    )
  )
    return true;
  if (profile.plainText) return claimOn(profile, change) >= CLAIM.example;
  // A card may offer help with the very thing: "password reset".
  const objects = clause.tokens.flatMap((token) => token.terms);
  return objects.some(
    (object) =>
      profile.pairs.has(`${object} ${change}`) &&
      profile.vocabulary.get(object) === 1 &&
      profile.vocabulary.get(change) === 1,
  );
}
