import { isChecker, isWriter } from '../cards/finishers';
import { CLAIM, type Profile } from '../cards/profile';
import { areKin, passesList } from '../cards/supply';
import type { Clause } from '../text/clauses';
import { CHANGES, TRANSFORMS, isFault } from '../text/english';
import type { Token } from '../text/tokens';
import { argumentsIn } from '../values/arguments';
import { namedIn } from '../values/named';
import { choose, type Choice } from './choose';
import { inWorkingOrder } from './combine';
import { coverageOf, isNoun, isPassage } from './coverage';
import { withoutHandedOn } from './handed-on';
import { unfold } from './implied';
import { asksForMessage, changeAsked, finds, mayServe, namesMessage } from './intent';
import type { Part, Setting } from './part';
import { gainOf, isSpecific, read, type Reading } from './reading';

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

function goalOf(clause: Clause, { readings, coverage }: Choice): Goal {
  return { clause, additions: [], profiles: inWorkingOrder(clause, readings), coverage };
}

function namesAny({ tokens }: Clause, profile: Profile | undefined): Clause['tokens'] {
  return tokens.filter(
    (token) => isSpecific(token) && token.terms.some((term) => profile?.nameTerms.includes(term)),
  );
}

/** Whether a clause only says more about the goal before it: "…and include the dates". */
function addsTo(goal: Goal, { clause, meant }: Part, choice: Choice | null, { rarity }: Setting): boolean {
  const own = choice?.readings.map(({ profile }) => profile) ?? [];
  const readings = goal.profiles.map((profile) => read(profile, clause.tokens, rarity));
  if (own.length > 0 && own.every((profile) => goal.profiles.includes(profile))) {
    // The same skill again is a second job only if it is given other values.
    return readings.every(({ profile, args }) => {
      const earlier = read(profile, goal.clause.tokens, rarity).args;
      return ![...args.keys()].some((slot) => earlier.has(slot));
    });
  }
  // "…and give me the link to each" asks for a part of what the goal returns.
  const outputs = goal.profiles.flatMap(({ outputs }) => outputs.flatMap(({ label }) => label));
  const [wanted] = clause.tokens.filter((token) => token !== clause.verb && isSpecific(token));
  const bare =
    clause.verb !== undefined &&
    !isSpecific(clause.verb) &&
    !clause.follows &&
    choice?.readings.every(({ named, args }) => named < 0.6 && args.size === 0);
  if (
    bare &&
    wanted?.terms.some((term) => outputs.includes(term)) &&
    !namesAny(clause, own[0]).includes(wanted)
  )
    return true;
  const namesAnother = namesAny(clause, own[0]).some((token) =>
    readings.every(({ explains }) => (explains.get(token) ?? 0) < CLAIM.example),
  );
  const isSibling =
    meant !== undefined &&
    own[0] === meant &&
    goal.profiles.some((profile) => areKin(profile, meant)) &&
    clause.mood === 'command';
  if (own.some((profile) => profile.action) || isSibling || namesAnother || (choice && clause.follows))
    return false;
  if (changeAsked(clause) && !goal.profiles.some((profile) => mayServe(clause, profile))) return false;
  const gain = (some: Reading[]): number =>
    Math.max(...some.map((reading) => gainOf(reading, clause.tokens, rarity)));
  return choice ? gain(readings) >= 0.8 * gain(choice.readings) : coverageOf(clause, readings) >= 0.3;
}

const OPENER =
  /^(?:i|we)\b.{0,200}\b(?:(?:help|assistance|information|data) (?:with|in|for|about|to)|some (?:information|data))\b.*\.$/i;

/** "I need help with a project. First, …" announces requests. It is not one, unless it names a skill that they do not. */
function isPreamble([first, next]: Part[], setting: Setting): boolean {
  if (!first || !next || !OPENER.test(first.clause.text)) return false;
  const [reading] = choose(first, [], setting)?.readings ?? [];
  return !reading || reading.named < 0.6 || namesAny(next.clause, reading.profile).length > 0;
}

/** "Search for the Model 3 and show me its reviews" first says what, and only then what about it. */
function onlyNames({ tokens, verb }: Clause, next: Part | undefined, { named }: Setting): boolean {
  const specific = tokens.filter(isSpecific);
  return (
    finds(verb) &&
    next?.clause.mood === 'command' &&
    next.clause.refersBack &&
    specific.length > 0 &&
    specific.every((token) => token.proper && !named.includes(token))
  );
}

/** "Where is it?" and "can you help?" mean nothing by themselves. */
function isThin(clause: Clause): boolean {
  const transforms = clause.verb?.terms.some((term) => TRANSFORMS.has(term));
  return !transforms && !changeAsked(clause) && !clause.tokens.some(isSpecific);
}

/** "Where do we beat them?" is about the last thing that was named, so the skill must have a use for that. */
function chooseAbout(part: Part, context: Token[], last: Goal | undefined, setting: Setting): Choice | null {
  const { clause } = part;
  const plain = choose(part, context, setting);
  const thing = context.findLast((token) => setting.named.includes(token));
  if (!thing || !(plain || clause.refersBack) || clause.tokens.some((token) => setting.named.includes(token)))
    return plain;
  const uses = ({ profile, explains }: Reading): boolean =>
    profile.action !== null ||
    explains.has(thing) ||
    last?.profiles.some((earlier) => passesList(earlier, profile)) ||
    profile.plainText ||
    profile.inputs.some(({ kind }) => kind === 'prose') ||
    namedIn(argumentsIn(profile, context)).length > 0;
  if (plain?.readings.some(uses)) return plain;
  const upTo = context.slice(0, context.indexOf(thing) + 1);
  const name = upTo.slice(upTo.findLastIndex((token) => !setting.named.includes(token)) + 1);
  const about = choose(
    { ...part, clause: { ...clause, tokens: [...clause.tokens, ...name] } },
    context,
    setting,
  );
  // The name alone would choose whichever skill looks it up, whatever was asked.
  const speaks = ({ explains }: Reading): boolean =>
    clause.tokens.some((token) => token.kind === 'word' && explains.has(token));
  const fitting = about?.readings.some(uses) && about.readings.some(speaks) ? about : null;
  if (clause.refersBack) return fitting;
  // With no pronoun the name may be mere background, so it decides only between skills that know the same words.
  const [reading, another] = fitting?.readings ?? [];
  const knowsAll = clause.tokens
    .filter(isSpecific)
    .every((token) => (reading?.explains.get(token) ?? 0) >= CLAIM.description);
  return reading && !another && knowsAll && clause.tokens.some(isSpecific) ? fitting : plain;
}

function goalsOfAsks(asks: Part[], told: Part[], setting: Setting): Omit<Goals, 'background'> {
  const context = told.flatMap(({ clause }) =>
    clause.forbids ? clause.tokens.filter((token) => setting.named.includes(token)) : clause.tokens,
  );
  const goals: Goal[] = [];
  const uncovered: Clause[] = [];
  for (const part of asks) {
    const { clause } = part;
    const [last, thin] = [goals.at(-1), isThin(clause)];
    const earlier = goals.flatMap(({ profiles }) => profiles);
    const rest = withoutHandedOn(clause, earlier);
    const next = rest && choose({ ...part, clause: rest }, context, setting);
    if (next?.readings.every(({ profile, named }) => named > 0 && !earlier.includes(profile))) {
      goals.push(goalOf(clause, next));
      continue;
    }
    // "…and their reviews" goes with what was asked just before, found or not.
    const before =
      clause.refersBack &&
      !clause.tokens.some(({ proper, kind }) => proper || kind === 'code' || kind === 'quote')
        ? asks[asks.indexOf(part) - 1]?.clause
        : undefined;
    if (
      before &&
      !thin &&
      !changeAsked(before) &&
      uncovered.includes(before) &&
      !context.some((token) => setting.named.includes(token)) &&
      !before.tokens.some((token) => setting.named.includes(token))
    ) {
      uncovered.push(clause);
      continue;
    }
    const subject = before?.tokens.filter((token) => isNoun(token) && !token.proper) ?? [];
    let choice =
      thin && last && !clause.refersBack ? null : chooseAbout(part, [...subject, ...context], last, setting);
    if (thin && !last && context.length > 0 && clause.tokens.some(({ terms }) => terms.length > 0)) {
      const whole = { ...clause, tokens: [...clause.tokens, ...context] };
      // The story around an id need not be understood to say where that record is.
      const ids = context.filter((token) => token.kind === 'code' && setting.named.includes(token));
      const bare = { ...clause, tokens: [...clause.tokens, ...ids] };
      choice =
        choose({ ...part, clause: whole }, [], setting) ??
        (ids.length === 1 && clause.mood === 'question' && !context.some(({ kind }) => kind === 'money')
          ? choose({ ...part, clause: bare }, [], setting)
          : null) ??
        (clause.refersBack ? null : choice);
    }
    if (last && ((thin && !choice) || addsTo(last, part, choice, setting))) last.additions.push(clause);
    else if (choice) goals.push(goalOf(clause, choice));
    else if (!thin) uncovered.push(clause);
  }
  return { goals, uncovered };
}

/** The statements that some skill fits, the best fit first. */
function reportsIn(told: Part[], parts: Part[], setting: Setting): Goal[] {
  const reports = told.flatMap((part) => {
    const others = parts.flatMap((other) => (other === part ? [] : other.clause.tokens));
    const choice = part.clause.forbids ? null : choose(part, others, setting);
    return choice ? [{ goal: goalOf(part.clause, choice), score: choice.score }] : [];
  });
  return reports.sort((a, b) => b.score - a.score).map(({ goal }) => goal);
}

/** Whether a clause that nothing fits goes on about the report before it, rather than raising something new. */
function followsUp(clause: Clause): boolean {
  return !changeAsked(clause) && (clause.refersBack || clause.mood === 'wish' || !clause.tokens.some(isNoun));
}

function setsCondition({ tokens }: Clause): boolean {
  const at = tokens.findIndex(({ lower }) => lower === 'if');
  return (
    at >= 0 &&
    at < 2 &&
    tokens.some(
      ({ terms }, index) =>
        CHANGES.has(terms[0] ?? '') && ['it', 'them'].includes(tokens[index + 1]?.lower ?? ''),
    )
  );
}

function hintsAtPayment({ tokens, forbids }: Clause): boolean {
  const changes = tokens.some(
    ({ terms, lower }) =>
      !lower.endsWith('ed') && terms.some((term) => CHANGES.has(term) && term !== 'order'),
  );
  return changes && !forbids && tokens.some(({ kind }) => kind === 'money');
}

/** A follow-up such as "still broken" has no subject but the earlier one. That never chooses a skill that changes things. */
function resume(parts: Part[], setting: Setting): Goals | null {
  const { everything, recalled } = setting;
  const [clause, ...additions] = parts.map((part) => part.clause);
  const speaks = everything.some(({ terms }) => terms.length > 0);
  if (!clause || recalled.length === 0 || !speaks || !parts.every((part) => isThin(part.clause))) return null;
  const whole: Clause = {
    ...clause,
    tokens: [...everything, ...recalled],
    mood: 'question',
    verb: undefined,
  };
  const profiles = setting.profiles.filter(({ action }) => !action);
  const choice = choose({ clause: whole, matches: new Map() }, [], { ...setting, profiles });
  return choice && { goals: [{ ...goalOf(clause, choice), additions }], background: [], uncovered: [] };
}

/** The words of someone else, when a request only passes them on: "A customer writes: '…'. What do I tell them?" */
export function relayedIn(clauses: Clause[]): string | undefined {
  const [passage, another] = clauses.flatMap(({ tokens }) => tokens.filter(isPassage));
  const asksNoMore = clauses.every((clause) => clause.mood === 'statement' || isThin(clause));
  return asksNoMore && !another ? passage?.text : undefined;
}

/** "…and draft them an apology" has no subject of its own: the writer works from what the rest of the request finds. */
function withMessage(parts: Part[], setting: Setting): Goals | null {
  const writer = setting.profiles.find(isWriter);
  const part = parts.findLast(({ clause }) => asksForMessage(clause));
  if (!writer || !part || part.clause.tokens.some(({ kind }) => kind === 'code' || kind === 'quote'))
    return null;
  const found = goalsOf(
    parts.filter((other) => other !== part),
    setting,
  );
  const serving = found.goals.flatMap(({ profiles }) => profiles);
  // "An email" is the form that the message takes, not what it is about.
  const tokens = part.clause.tokens.filter((token) => !namesMessage(token));
  const own = choose({ ...part, clause: { ...part.clause, tokens } }, [], setting)?.readings ?? [];
  const needsMore = own.some(
    ({ profile, lacksKey }) =>
      !isWriter(profile) &&
      !isChecker(profile) &&
      !lacksKey &&
      !serving.includes(profile) &&
      profile.inputs.some(({ required }) => required),
  );
  if (serving.length === 0 || needsMore || serving.some((profile) => profile.action || isWriter(profile)))
    return null;
  const message = { clause: part.clause, additions: [], profiles: [writer], coverage: 0.7 };
  return { ...found, goals: [...found.goals, message] };
}

/** Decides which skills the parts of a request call for. */
export function chooseGoals(said: Part[], setting: Setting): Goals {
  const resumed = resume(said, setting);
  if (resumed) return resumed;
  const parts = said.flatMap((part, index) => unfold(part, index === 0, setting));
  const first = withMessage(parts, setting) ?? goalsOf(parts, setting);
  if (parts.length === 1 || first.goals.length === 0) return first;
  // Read again, each clause prefers a skill that goes with those of the others.
  const company = new Map(
    first.goals.map(({ clause, profiles }) => [clause.tokens[0]?.start ?? 0, profiles]),
  );
  const again = { ...setting, company };
  return withMessage(parts, again) ?? goalsOf(parts, again);
}

function goalsOf(parts: Part[], setting: Setting): Goals {
  const asks = parts.filter(
    ({ clause }, at) => clause.mood !== 'statement' && !onlyNames(clause, parts[at + 1], setting),
  );
  if (isPreamble(asks, setting)) asks.shift();
  const told = parts.filter((part) => !asks.includes(part));
  const found = goalsOfAsks(asks, told, setting);
  const { goals } = found;
  let { uncovered } = found;

  const reports = reportsIn(told, parts, setting);
  const [best] = reports;
  if (goals.length > 0) {
    // "Customers with open tickets, plus their total": a bare phrase can say which records a request is about.
    const narrows = ({ profiles, coverage, clause }: Goal): boolean =>
      coverage >= 0.6 &&
      clause.tokens.filter(isSpecific).length > 2 &&
      goals.every((goal) => !goal.profiles.some((profile) => profiles.includes(profile))) &&
      goals.some((goal) =>
        goal.profiles.some((later) => profiles.some((profile) => passesList(profile, later))),
      );
    goals.unshift(...reports.filter(narrows).slice(0, 1));
  } else if (best && !uncovered.some(changeAsked)) {
    // With no request that fits, a report such as "the printer is broken" is the request.
    const pressing = best.clause.tokens.some((token) => token.kind === 'code' || token.terms.some(isFault));
    const others = uncovered.filter((clause) => !followsUp(clause));
    if (pressing || others.length === 0) {
      goals.push(best);
      uncovered = others;
    }
  }
  // "I promised them $50 back" may be meant as a request, which a lookup must not seem to have met.
  const acts = goals.some(({ profiles }) => profiles.some(({ action }) => action));
  if (!acts && asks.every(({ clause }) => isThin(clause)))
    uncovered = [...uncovered, ...told.map(({ clause }) => clause).filter(hintsAtPayment)];
  // "…and if not, refund it" must not pass in silence.
  if (!acts)
    uncovered = [...new Set([...uncovered, ...told.map(({ clause }) => clause).filter(setsCondition)])];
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
