import type { WorkflowFile } from '../../domain/workflow';
import { CLAIM, claimOn, type Profile } from '../builtin/cards/profile';
import { askingFor, changeAsked } from '../builtin/match/intent';
import { isReserved } from '../builtin/match/reservations';
import { clausesOf, type Clause } from '../builtin/text/clauses';
import {
  AUXILIARIES,
  LIGHT_VERBS,
  NEGATIONS,
  isVerb,
  isFault,
  isGeneral,
  onlyReads,
  synonymsOf,
} from '../builtin/text/english';
import { isAcronym } from '../builtin/text/roles';
import { termsIn, tokenize, type Token } from '../builtin/text/tokens';
import { argumentsIn } from '../builtin/values/arguments';

// Likeness barely sees a “not”, an “and also…” or one subject in place of another. These checks do.

const FETCHING = new Set(['get', 'give', 'need', 'want', 'like', 'do', 'send', 'ask']);
const ANGLES = new Set(['how', 'how many', 'how much', 'why', 'when', 'where', 'who']);

export interface Miss {
  fits: false;
  why: string;
}

/** A request `restates` an example when the two differ only in values, synonyms and grammar. */
export type Fit = { fits: true; restates: boolean } | Miss;

export const UNLIKE: Miss = { fits: false, why: 'The request is not enough like the workflow’s examples.' };

/** A request or an example, less the values in it. */
interface Wording {
  clauses: Clause[];
  /** The clauses that ask for something; in a report of trouble, those that state it. */
  asks: Clause[];
  /** The terms of `asks`. */
  meant: string[];
  /** The terms of all its clauses with their synonyms, and what its ids stand for: "ORD-1002" says "order". */
  said: Set<string>;
  /** It names several records for an argument that takes one. */
  several: boolean;
}

const same = (one: string, other: string): boolean => one === other || synonymsOf(one).includes(other);
const isAmong = (terms: string[], term: string): boolean => terms.some((other) => same(term, other));
const isSubject = (term: string): boolean => !isGeneral(term) && !LIGHT_VERBS.has(term) && !onlyReads(term);
const makes = (term: string): boolean => LIGHT_VERBS.has(term) && !FETCHING.has(term);
const isTopic = (term: string): boolean => isSubject(term) || !isVerb(term);
const termsOf = (tokens: Token[]): string[] => [...new Set(tokens.flatMap((token) => token.terms))];

/** What a workflow brings to the reading of a text. */
interface Setting {
  profiles: Profile[];
  /** The terms of its name and description. */
  title: string[];
  verbs: string[];
}

/** "Onboard Ada" is an order, though no card or list has that verb. */
function leadingVerb(tokens: Token[]): string[] {
  const [first, second] = tokens;
  return second?.proper && !tokens.some(({ lower }) => AUXILIARIES.has(lower)) ? (first?.terms ?? []) : [];
}

function read(text: string, tokens: Token[], { profiles, title, verbs }: Setting): Wording {
  const clauses = clausesOf(text, tokens, (term) => verbs.includes(term));
  const given = profiles.flatMap((profile) => [...argumentsIn(profile, tokens)]);
  const values = new Set(
    given
      .flatMap(([{ kind }, mentions]) => (kind === 'prose' ? [] : mentions))
      .flatMap((mention) => mention.tokens.filter(({ proper }) => proper || mention.certain)),
  );
  // A name stands for any other, unless the workflow is about that very one.
  const isValue = (token: Token): boolean =>
    (values.has(token) || (token.proper && !isAcronym(token))) &&
    !token.terms.some((term) => title.includes(term));
  // Who wants it, and why, are no part of what is asked.
  function wordsOf({ tokens: all, mood }: Clause): Token[] {
    const wish = mood === 'wish' ? all.findIndex(({ lower }) => /^(?:want|need)s?$/.test(lower)) : -1;
    const reason = all.findIndex(({ lower }) => lower === 'because');
    return all
      .slice(wish + 1, reason > 0 ? reason : undefined)
      .filter((token) => token.kind === 'word' && !isValue(token));
  }
  const spoken = clauses.filter((clause) => !clause.forbids && termsOf(wordsOf(clause)).length > 0);
  const asks = spoken.filter(
    (clause) =>
      clause.mood !== 'statement' && (changeAsked(clause) ?? termsOf(wordsOf(clause)).some(isSubject)),
  );
  const stated = spoken.filter((clause, place) => place === 0 || termsOf(clause.tokens).some(isFault));
  const several = given.some(
    ([{ kind, list }, mentions]) =>
      kind === 'identifier' &&
      !list &&
      new Set(mentions.flatMap(({ certain, value }) => (certain ? value : []))).size > 1,
  );
  const implied = given.flatMap(([{ kind, label }]) => (kind === 'identifier' ? label : []));
  const core = asks.length > 0 ? asks : stated;
  const said = [...termsOf(clauses.flatMap((clause) => (clause.forbids ? [] : clause.tokens))), ...implied];
  return {
    clauses,
    several,
    asks: core,
    meant: termsOf(core.flatMap(wordsOf)),
    said: new Set(said.flatMap((term) => [term, ...synonymsOf(term)])),
  };
}

const changesIn = ({ asks }: Wording): string[] => asks.flatMap((clause) => changeAsked(clause) ?? []);

function actionsIn({ clauses }: Wording, profiles: Profile[]): Profile[] {
  return profiles.filter(
    ({ action }) => action && clauses.some((clause) => !clause.forbids && askingFor(clause, action)),
  );
}

/** "It never arrived" is background to a request, and "the parcel is not lost" is the whole of one. */
function denials({ clauses, asks }: Wording): number {
  const denies = ({ tokens }: Clause): boolean => tokens.some(({ lower }) => NEGATIONS.has(lower));
  return clauses.filter((clause) => clause.forbids || (asks.includes(clause) && denies(clause))).length;
}

/** For a workflow that changes things: whether the request orders it as plainly as the example does. */
function ordersIt(request: Wording, example: Wording, profiles: Profile[]): boolean {
  const [wanted, asked] = [actionsIn(example, profiles), actionsIn(request, profiles)];
  if (wanted.length > 0) return wanted.every((profile) => asked.includes(profile));
  // The example does not name the change, as "Onboard Ada" does not. Then its verb is what orders it.
  return example.asks.every(({ mood, verb, tokens }) =>
    request.asks.some((clause) =>
      verb
        ? clause.verb?.terms.some((term) => isAmong(verb.terms, term))
        : clause.mood === mood && (mood !== 'question' || clause.tokens[0]?.lower === tokens[0]?.lower),
    ),
  );
}

/** "How do I…" and "why…" ask about a thing, where other words ask for it. */
function angleOf({ asks }: Wording): string | undefined {
  const words = asks.flatMap(({ tokens }) => tokens.map(({ lower }) => lower));
  return words.find((word) => ANGLES.has(word));
}

function judge(
  request: Wording,
  example: Wording,
  { profiles, title, own }: Setting & { own: string[] },
): Fit {
  const no = (why: string): Fit => ({ fits: false, why });
  const { meant } = example;
  const missing = meant.filter((term) => !request.said.has(term));
  const isNamed = (term: string): boolean => isSubject(term) && title.includes(term);
  if (missing.some(isNamed) || angleOf(request) !== angleOf(example)) return UNLIKE;
  // An example with no subject, such as "Do it now", is like too many requests.
  if (!meant.some(isSubject)) return UNLIKE;
  const extra = request.meant.filter((term) => isTopic(term) && !isAmong(own, term));
  // One common word in place of another, as "cost" for "policy", is a different request too.
  if (missing.some(isTopic) && extra.length > 0) return UNLIKE;

  const [wanted, asked] = [changesIn(example), changesIn(request)];
  const writes = profiles.some(({ capability }) => capability.tier > 1);
  if (writes && !ordersIt(request, example, profiles))
    return no('The workflow makes a change that the request does not plainly ask for.');
  if (denials(request) > denials(example) && (writes || !request.meant.some(isFault)))
    return no('The request says not to do something.');
  const reserves = ({ clauses }: Wording): boolean =>
    profiles.some((profile) => profile.capability.tier > 1 && isReserved(clauses, profile));
  if (reserves(request) && !reserves(example))
    return no('The request takes the change back, puts it off or sets a condition for it.');
  if (!writes && wanted.length > 0 && asked.length === 0) return UNLIKE;
  // "Make a leave request" is not "Where is my leave request?".
  if (!writes && request.meant.some(makes) && !meant.some(makes)) return UNLIKE;
  const offered = [...wanted, ...profiles.flatMap(({ action }) => [...(action?.verbs ?? [])])];
  if (asked.some((change) => !isAmong(offered, change)))
    return no('The request asks for a change that the workflow does not make.');

  const isCarded = (term: string): boolean =>
    profiles.some((profile) => claimOn(profile, term) >= CLAIM.description);
  if (extra.some((term) => !isCarded(term))) return no('The request asks for more than the workflow does.');
  if (request.several) return no('The request names several records, and the workflow takes one.');
  const adds = (term: string): boolean => isTopic(term) && !example.said.has(term) && !isAmong(title, term);
  // One word, such as "song", is shared by too many tasks to settle which is meant.
  const restates = meant.filter(isTopic).length > 1 && !missing.some(isTopic) && !request.meant.some(adds);
  return { fits: true, restates };
}

const examplesRead = new WeakMap<WorkflowFile, Setting & { examples: Wording[]; own: string[] }>();

/** Whether the workflow does all that a request asks, and no more. `profiles` are those of its steps' skills. */
export function fitOf(workflow: WorkflowFile, profiles: Profile[], text: string): Fit {
  let known = examplesRead.get(workflow);
  if (
    known?.profiles.length !== profiles.length ||
    known.profiles.some((one, place) => one !== profiles[place])
  ) {
    const title = termsIn(`${workflow.name}. ${workflow.description}`);
    const verbs = [
      ...profiles.flatMap((profile) => profile.verbs),
      ...workflow.examples.flatMap((example) => leadingVerb(tokenize(example))),
    ];
    const examples = workflow.examples.map((example) =>
      read(example, tokenize(example), { profiles, title, verbs }),
    );
    examplesRead.set(
      workflow,
      (known = {
        profiles,
        title,
        verbs,
        examples,
        own: [...new Set([...title, ...examples.flatMap(({ meant }) => meant)])],
      }),
    );
  }
  const setting = known;
  const { examples } = setting;
  const request = read(text, tokenize(text), setting);
  const rankOf = (fit: Fit): number => (fit.fits ? 1 + Number(fit.restates) : fit === UNLIKE ? -1 : 0);
  return examples
    .map((example) => judge(request, example, setting))
    .reduce((best, other) => (rankOf(other) > rankOf(best) ? other : best), UNLIKE);
}
