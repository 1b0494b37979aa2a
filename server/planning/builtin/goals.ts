import { argumentsIn, recognisedIn } from './arguments';
import { CLAIM, type Profile } from './cards/profile';
import { feeds } from './cards/supply';
import { commands, coverageOf, gainOf, isSpecific, read, type Rarity, type Reading } from './evidence';
import { isWriter } from './finish';
import { mayServe } from './intent';
import type { Clause } from './text/clauses';
import { CHANGES, LIGHT_VERBS, TRANSFORMS } from './text/english';
import type { Token } from './text/tokens';

/** One part of a request, with the skills that a search found for it. */
export interface Part {
  clause: Clause;
  /** Search's own match for each skill, from 0 to 1. */
  matches: Map<Profile, number>;
}

/** Skills that serve one part of a request between them. */
export interface Goal {
  clause: Clause;
  /** Later clauses that only add to it. */
  additions: Clause[];
  /** In the order that they work: the last one answers. */
  profiles: Profile[];
  coverage: number;
}

export interface Goals {
  goals: Goal[];
  /** Clauses that ask for nothing of their own. */
  background: Clause[];
  uncovered: Clause[];
}

const LEAST_COVERAGE = { command: 0.45, wish: 0.45, question: 0.45, statement: 0.5 };
const LEAST_COVERAGE_WITH_NO_KEY = 0.7;
const MOST_SKILLS_A_CLAUSE = 4;
/** How many of the best readings may lead before a clause is given up. */
const CONTENDERS = 4;

interface Setting {
  profiles: Profile[];
  rarity: Rarity;
  /** The tokens of the whole request. */
  everything: Token[];
  /** The requester's, which fix some arguments. */
  attributes: Record<string, string>;
}

interface Choice {
  readings: Reading[];
  coverage: number;
  score: number;
}

/**
 * For a skill that needs an identifier: whether the request gives it, gives what another skill can look it
 * up by, or gives neither.
 */
function keyOf(
  profile: Profile,
  { everything, profiles, attributes }: Setting,
): 'given' | 'missing' | Profile {
  const keys = profile.inputs.filter(({ required, pattern }) => required && pattern);
  const args = keys.length > 0 ? argumentsIn(profile, everything) : undefined;
  if (
    !args ||
    keys.some((slot) => args.has(slot) || (profile.capability.bindings[slot.name] ?? '') in attributes)
  )
    return 'given';
  const finds = (other: Profile): boolean =>
    !other.action &&
    feeds(other, { ...profile, inputs: keys }) &&
    [...argumentsIn(other, everything)].some(([slot, [mention]]) => slot.kind === 'name' && mention?.certain);
  return profiles.find(finds) ?? 'missing';
}

/** A skill's reading of a clause, with credit for the values that its lookup would take. */
function readWithLookup(profile: Profile, tokens: Token[], setting: Setting): Reading {
  const reading = read(profile, tokens, setting.rarity);
  const key = reading.explains.size > 0 ? keyOf(profile, setting) : 'given';
  if (key === 'given') return reading;
  if (key === 'missing') return { ...reading, score: 0.55 * reading.score, lacksKey: true };
  const values = recognisedIn(argumentsIn(key, tokens)).filter((token) => !reading.explains.has(token));
  for (const token of values) reading.explains.set(token, 1);
  return { ...reading, score: reading.score + Math.min(1, values.length) };
}

/** A skill that books is a poor answer to a request to find, even when its owner calls it harmless. */
function oversteps({ profile, explains }: Reading, { tokens }: Clause): boolean {
  const [verb] = profile.verbs;
  const said = tokens.some(
    (token) => explains.has(token) && token.terms.some((term) => CHANGES.has(term) || LIGHT_VERBS.has(term)),
  );
  return verb !== undefined && CHANGES.has(verb) && !said;
}

function rank({ clause, matches }: Part, background: Token[], setting: Setting): Reading[] {
  const { profiles, rarity } = setting;
  return profiles
    .filter((profile) => mayServe(clause, profile))
    .map((profile) => readWithLookup(profile, clause.tokens, setting))
    .filter(({ explains }) => explains.size > 0)
    .map((reading) => {
      const { profile } = reading;
      const around =
        background.length > 0 ? gainOf(read(profile, background, rarity), background, rarity) : 0;
      const asked = commands(clause, reading) ? (profile.action ? 1.5 : 0.6) : 0;
      const score =
        (reading.score + 0.3 * Math.min(around, 3) + (matches.get(profile) ?? 0) + asked) *
        (oversteps(reading, clause) ? 0.7 : 1);
      return { ...reading, score };
    })
    .sort((a, b) => b.score - a.score);
}

/** Adds skills for what the first leaves unexplained, where their contracts join up or the clause lists two things. */
function complete(clause: Clause, first: Reading, ranked: Reading[], rarity: Rarity): Reading[] {
  const chosen = [first];
  while (chosen.length < MOST_SKILLS_A_CLAUSE) {
    const best = (token: Token): number =>
      Math.max(...chosen.map(({ explains }) => explains.get(token) ?? 0));
    const offers = ranked.flatMap((reading) => {
      const { profile, explains, args } = reading;
      if (chosen.includes(reading) || profile.action || isWriter(profile)) return [];
      const recognised = recognisedIn(args);
      const held = chosen.flatMap((other) => recognisedIn(other.args));
      const unserved = (token: Token): boolean =>
        best(token) < 0.5 ||
        (best(token) < 1 &&
          inPair(token, clause, profile) &&
          !chosen.some((other) => inPair(token, clause, other.profile)));
      const values = recognised.filter(
        (token) => !held.includes(token) && (best(token) < 0.7 || token.proper),
      );
      const words = clause.tokens.filter(
        (token) =>
          unserved(token) && isSpecific(token) && explains.get(token) === 1 && !recognised.includes(token),
      );
      const joins = chosen.some(
        (other) =>
          values.length + words.length > 0 &&
          (passesList(other.profile, profile) || passesList(profile, other.profile)),
      );
      const listed = words.some((token) => isListed(token, clause, best));
      const writes = chosen.some((other) => isWriter(other.profile)) && values.length + words.length > 0;
      return joins || listed || writes
        ? [{ reading, gain: gainOf(reading, [...values, ...words], rarity) + 0.1 * reading.score }]
        : [];
    });
    const [next] = offers.sort((a, b) => b.gain - a.gain);
    if (!next) break;
    chosen.push(next.reading);
  }
  return chosen;
}

/** Whether a card has this word and the next one side by side. */
function inPair(token: Token, { tokens }: Clause, { pairs }: Profile): boolean {
  return pairs.has(`${token.terms[0]} ${tokens[tokens.indexOf(token) + 1]?.terms[0]}`);
}

/** One skill narrows a set of records, and the other goes on from that set. */
function passesList(producer: Profile, consumer: Profile): boolean {
  return feeds(producer, {
    ...consumer,
    inputs: consumer.inputs.filter(({ list, kind }) => list && kind === 'identifier'),
  });
}

/** Whether "and" stands right between this word and one that is already served: "offers and reviews". */
function isListed(token: Token, { tokens }: Clause, served: (token: Token) => number): boolean {
  const telling = tokens.filter((one) => one.terms.length > 0 || one.lower === 'and');
  const at = telling.indexOf(token);
  return [-1, 1].some(
    (side) => telling[at + side]?.lower === 'and' && served(telling[at + 2 * side] ?? token) === 1,
  );
}

function choose(part: Part, background: Token[], setting: Setting): Choice | null {
  const { clause } = part;
  const ranked = rank(part, background, setting);
  for (const first of ranked.slice(0, CONTENDERS)) {
    if (first.score < 0.7 * (ranked[0]?.score ?? 0)) break;
    const readings = complete(clause, first, ranked, setting.rarity);
    const coverage = coverageOf(clause, readings);
    const commanded =
      commands(clause, first) ||
      (!first.profile.action &&
        !first.lacksKey &&
        first.named === 1 &&
        first.profile.nameTerms.length > 1 &&
        coverage >= 0.3);
    if (
      commanded ||
      (!first.profile.action &&
        coverage >= (first.lacksKey ? LEAST_COVERAGE_WITH_NO_KEY : LEAST_COVERAGE[clause.mood]))
    ) {
      return { readings, coverage: commanded ? Math.max(coverage, 0.7) : coverage, score: first.score };
    }
  }
  return null;
}

/** What a clause names first is what it asks for; the rest narrows it down, and so runs before. */
function inWorkingOrder({ tokens }: Clause, readings: Reading[]): Profile[] {
  const place = ({ profile }: Reading): number => {
    const at = tokens.findIndex(
      (token) => isSpecific(token) && token.terms.some((term) => profile.vocabulary.get(term) === 1),
    );
    return isWriter(profile) || profile.action ? -1 : at < 0 ? tokens.length : at;
  };
  const waiting = readings.toSorted((a, b) => place(b) - place(a)).map(({ profile }) => profile);
  const ordered: Profile[] = [];
  while (waiting.length > 0) {
    const free = waiting.findIndex(
      (one) => !waiting.some((other) => feeds(other, one) && !feeds(one, other)),
    );
    ordered.push(...waiting.splice(Math.max(0, free), 1));
  }
  return ordered;
}

const hasSubject = ({ tokens }: Clause): boolean =>
  tokens.some((token) => isSpecific(token) || token.kind === 'code');

/** Whether a clause only says more about the goal before it: "…and include the dates". */
function addsTo(goal: Goal, clause: Clause, choice: Choice | null, { rarity }: Setting): boolean {
  const own = choice?.readings.map(({ profile }) => profile) ?? [];
  const readings = goal.profiles.map((profile) => read(profile, clause.tokens, rarity));
  if (own.length > 0 && own.every((profile) => goal.profiles.includes(profile))) {
    // The same skill again is a second job only if it is given other values.
    return readings.every(({ profile, args }) => {
      const earlier = read(profile, goal.clause.tokens, rarity).args;
      return ![...args.keys()].some((slot) => earlier.has(slot));
    });
  }
  const newlyNamed = clause.tokens.some(
    (token) =>
      isSpecific(token) &&
      token.terms.some((term) => own.at(0)?.nameTerms.includes(term)) &&
      readings.every(({ explains }) => (explains.get(token) ?? 0) < CLAIM.example),
  );
  if (own.some((profile) => profile.action) || newlyNamed || (choice && clause.follows)) return false;
  if (goal.profiles.some((profile) => !profile.action && !mayServe(clause, profile))) return false;
  const gain = (some: Reading[]): number =>
    Math.max(...some.map((reading) => gainOf(reading, clause.tokens, rarity)));
  return choice ? gain(readings) >= 0.8 * gain(choice.readings) : coverageOf(clause, readings) >= 0.3;
}

function goalOf(clause: Clause, { readings, coverage }: Choice): Goal {
  return { clause, additions: [], profiles: inWorkingOrder(clause, readings), coverage };
}

const OPENER =
  /\b(?:help|assistance|information|data) (?:with|in|for|about|to)\b|\bsome (?:information|data)\b/i;

/** "I need help with a project. First, …" announces requests. It is not one, unless it names a skill that they do not. */
function isPreamble([first, next]: Part[], setting: Setting): boolean {
  if (!first || !next || !OPENER.test(first.clause.text) || !/^(?:i|we)\b.*\.$/i.test(first.clause.text))
    return false;
  const [reading] = choose(first, [], setting)?.readings ?? [];
  if (!reading || reading.named < 0.6) return true;
  return next.clause.tokens.some(
    (token) => isSpecific(token) && token.terms.some((term) => reading.profile.nameTerms.includes(term)),
  );
}

/** Decides which skills the parts of a request call for. */
export function chooseGoals(parts: Part[], setting: Setting): Goals {
  const transforms = ({ verb }: Clause): boolean => verb?.terms.some((term) => TRANSFORMS.has(term)) ?? false;
  const asks = parts.filter(({ clause }) => clause.mood !== 'statement');
  if (isPreamble(asks, setting)) asks.shift();
  const told = parts.filter((part) => !asks.includes(part));
  const context = told.flatMap(({ clause }) => clause.tokens);
  const goals: Goal[] = [];
  const uncovered: Clause[] = [];

  for (const part of asks) {
    const { clause } = part;
    const last = goals.at(-1);
    const thin = !hasSubject(clause) && !transforms(clause);
    // "Where is it?" means nothing by itself, so it is read together with what was said around it.
    const whole = thin && !last ? { ...clause, tokens: [...clause.tokens, ...context] } : clause;
    const choice =
      thin && last && !clause.refersBack
        ? null
        : choose({ ...part, clause: whole }, whole === clause ? context : [], setting);
    if (last && ((thin && !choice) || addsTo(last, clause, choice, setting))) last.additions.push(clause);
    else if (choice) goals.push(goalOf(clause, choice));
    else if (!thin) uncovered.push(clause);
  }

  // With no request that fits, a report such as "the printer is broken" is the request.
  if (goals.length === 0 && uncovered.every(({ mood }) => mood !== 'command')) {
    const reports = told.flatMap((part) => {
      const others = parts.flatMap((other) => (other === part ? [] : other.clause.tokens));
      const choice = choose(part, others, setting);
      return choice ? [{ clause: part.clause, choice }] : [];
    });
    const [best] = reports.sort((a, b) => b.choice.score - a.choice.score);
    const related = (clause: Clause): boolean =>
      clause.refersBack ||
      clause.mood === 'wish' ||
      !clause.tokens.some(
        (token) => isSpecific(token) && token.terms.length > 0 && !/(?:ed|ing)$/.test(token.lower),
      );
    if (best && uncovered.every(related)) {
      goals.push(goalOf(best.clause, best.choice));
      uncovered.length = 0;
    }
  }
  const used = [...goals.flatMap((goal) => [goal.clause, ...goal.additions]), ...uncovered];
  return {
    goals,
    uncovered,
    background: parts.map(({ clause }) => clause).filter((clause) => !used.includes(clause)),
  };
}

/** A person has chosen the agent, so its best skill serves however poorly it fits; but never one that changes things. */
export function insist(parts: Part[], { profiles, everything, rarity }: Setting): Goals {
  const [clause, ...additions] = parts.map((part) => part.clause);
  const [best] = profiles
    .filter(({ action }) => !action)
    .map((profile) => read(profile, everything, rarity))
    .sort((a, b) => b.score - a.score);
  const goals =
    clause && best
      ? [{ clause, additions, profiles: [best.profile], coverage: coverageOf(clause, [best]) }]
      : [];
  return { goals, background: [], uncovered: [] };
}
