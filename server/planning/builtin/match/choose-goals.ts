import { isChecker, isWriter } from '../cards/finishers';
import { passesList } from '../cards/supply';
import type { Clause } from '../text/clauses';
import { isFault } from '../text/english';
import { goalsOfAsks, isPreamble, isThin, onlyNames } from './asks';
import { choose } from './choose';
import { coverageOf, isPassage } from './coverage';
import { goalOf, type Goal, type Goals } from './goal';
import { unfold } from './implied';
import { asksForMessage, changeAsked, namesMessage } from './intent';
import type { Part, Setting } from './part';
import { isSpecific, read } from './reading';
import { followsUp, hintsAtPayment, reportsIn, setsCondition } from './statements';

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
