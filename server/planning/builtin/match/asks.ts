import { CLAIM, type Profile } from '../cards/profile';
import { areKin, passesList } from '../cards/supply';
import type { Clause } from '../text/clauses';
import { TRANSFORMS } from '../text/english';
import type { Token } from '../text/tokens';
import { argumentsIn } from '../values/arguments';
import { namedIn } from '../values/named';
import { choose, type Choice } from './choose';
import { coverageOf, isNoun } from './coverage';
import { goalOf, type Goal, type Goals } from './goal';
import { withoutHandedOn } from './handed-on';
import { changeAsked, finds, mayServe } from './intent';
import type { Part, Setting } from './part';
import { gainOf, isSpecific, read, type Reading } from './reading';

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
export function isPreamble([first, next]: Part[], setting: Setting): boolean {
  if (!first || !next || !OPENER.test(first.clause.text)) return false;
  const [reading] = choose(first, [], setting)?.readings ?? [];
  return !reading || reading.named < 0.6 || namesAny(next.clause, reading.profile).length > 0;
}

/** "Search for the Model 3 and show me its reviews" first says what, and only then what about it. */
export function onlyNames({ tokens, verb }: Clause, next: Part | undefined, { named }: Setting): boolean {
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
export function isThin(clause: Clause): boolean {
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

export function goalsOfAsks(asks: Part[], told: Part[], setting: Setting): Omit<Goals, 'background'> {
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
