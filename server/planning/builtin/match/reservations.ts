import type { Profile } from '../cards/profile';
import type { Clause } from '../text/clauses';
import { HANDS_OVER } from '../text/english';
import { endsSentence } from '../text/tokens';
import type { Goal, Goals } from './goal';
import { askingFor } from './intent';

// A plan has no conditions and no clock: its steps are all taken, and at once.

export const RESERVATIONS = {
  taken_back: 'The request takes the change back, or corrects it.',
  relayed: 'The request only passes on that someone else asks for the change.',
  trial: 'The request only wants the change tried out, and this skill would make it.',
  condition: 'The request sets a condition, and this skill would make the change either way.',
  later: 'The request wants the change at another time, and this skill would make it now.',
};
type Reservation = keyof typeof RESERVATIONS;

const anyOf = (...forms: string[]): string => `(?<!\\S)(?:${forms.join('|')})(?!\\S)`;

const TAKING_BACK = new RegExp(
  `${anyOf('never ?mind', '(?:scratch|forget|ignore|disregard) (?:it|that)', '(?:wait|actually|no) (?:, )?(?:don ?t|do not)')}(?= [.,!]|$)`,
);
const CORRECTING = new RegExp(
  `[.,—–-] ${anyOf('i meant?', 'correction', 'no ,', 'make (?:it|that) \\W?\\d\\S*')}`,
);
const RELAYING = /\b(?:said|says|wrote|writes)$/;
const TRIAL = new RegExp(anyOf('dry run', 'hypothetically', 'not for real'));

/** "…after it arrived broken" tells what happened, and "once you have found it" only puts our own steps in order. */
const NO_WAIT = `(?:you|that(?! is| has| s)|done|more|again|\\w+ing(?! is| has)|[^,.]*\\b(?:was|were|had|(?<!\\b(?:has|have|is|are|been|be|s|ve|gets?) )\\w+[^e ]ed))\\b`;
const CONDITION = anyOf(
  '(?<!even |as )if(?! (?:you (?:can|could|would|will|have|get|don t mind)|(?:at all )?possible|that s (?:ok|okay|alright))\\b)',
  'in case|in the event|should (?:it|they|there)|only with|but first',
  '(?<=^|[,.;] |\\b(?:and|but|please) )wait',
  '(?:pending|upon|on) (?:\\w+ s )?(?:approval|confirmation|receipt|sign off)',
  'unless|assuming|subject to|on condition|(?:as|so) long as|(?<!\\b(?:the|as|they|i|we) )provided(?! by| in)',
  `(?:(?<!at )once|when|whenever|after|as soon as(?! possible)) (?!${NO_WAIT})\\S+`,
);

const UNIT = '(?:min|minute|hour|day|night|week|month)s?';
/** A time says which record is meant in "the order placed at 10pm" and "tomorrow's order", and "by Friday" includes now. */
const LATER = `(?<!\\b(?:by|before|for|(?:due|\\w+[^e ]ed)(?: on)?) )${anyOf(
  '<ahead>|tonight|later|overnight|until|till|not (?:now|yet|today)',
  'this (?:afternoon|evening|weekend)|(?:over|at|on) the weekend|(?:out of|outside) (?:\\w+ )?hours',
  '(?:at|around) (?:midnight|noon|\\d\\d?(?:[:.]\\d\\d)? ?[ap]m|\\d\\d?:\\d\\d|\\d\\d?(?= [.,!]|$)|the end of)',
  'during (?:\\w+ ){0,3}(?:window|night|weekend|break)',
  `in (?:\\w+ ){1,2}${UNIT}|every (?:\\w+ )?(?:${UNIT}|morning|evening)`,
  '(?:hourly|daily|nightly|weekly|monthly)(?= [.,!]|$)',
)}(?! s\\b)`;

const IN_CLAUSE = { condition: new RegExp(CONDITION), later: new RegExp(LATER) };
const leading = (source: string): RegExp =>
  new RegExp(
    `^(?:(?:\\W|and|but|then|only|just|not|on|from|starting|wait|do (?:it|that|so|this)) )*${source}`,
  );
const LEADING = { condition: leading(CONDITION), later: leading(LATER) };
/** How a sentence begins that goes on about the one before: "Only if it is down." */
const AFTERTHOUGHT = /^(?:(?:\W|but) )*(?:only|not|wait|do (?:it|that|so|this))\b/;

function wordsOf({ tokens }: Clause): string {
  return tokens
    .map(({ kind, lower, ahead }) => (kind === 'quote' ? '<quote>' : ahead ? '<ahead>' : lower))
    .join(' ');
}

/** The other clauses that could qualify this one. */
function neighboursOf(clause: Clause, clauses: Clause[]): Clause[] {
  const start = clause.tokens[0]?.start ?? 0;
  const stops = clauses.flatMap(({ tokens }) => tokens.filter(endsSentence).map((stop) => stop.start));
  return clauses.filter((other) => {
    const [{ start: from = 0, lower = '' } = {}] = other.tokens;
    const together = !stops.some((stop) => stop >= Math.min(from, start) && stop < Math.max(from, start));
    if (from < start) return together;
    return from > start && (AFTERTHOUGHT.test(wordsOf(other)) || (together && lower !== 'and'));
  });
}

/** In "file a bug for the crash when a user logs in", all after the verb is what gets written down. */
function takesDictation({ action, verbs, inputs }: Profile): boolean {
  return (
    (Boolean(action?.products.size) || verbs.some((verb) => HANDS_OVER.has(verb))) &&
    inputs.some(({ kind, required }) => kind === 'prose' && required) &&
    !inputs.some(({ kind }) => kind === 'money')
  );
}

function takesTime({ inputs }: Profile): boolean {
  const timely = /^(?:time|when|at|until|schedule|delay|duration|cron|frequency|interval)$/;
  return inputs.some(({ kind, words }) => kind === 'date' || words.some((word) => timely.test(word)));
}

/** Why a skill must not make the change that a clause asks for, going by all the clauses of the request. */
export function reservationOf(clause: Clause, clauses: Clause[], profile: Profile): Reservation | undefined {
  const start = clause.tokens[0]?.start ?? 0;
  const onward = clauses.filter(({ tokens }) => (tokens.at(-1)?.start ?? 0) >= start);
  const words = onward.map(wordsOf).join(' ');
  const own = wordsOf(clause);
  const fromVerb = words.slice(words.indexOf(clause.verb?.lower ?? ''));
  if (TAKING_BACK.test(words) || CORRECTING.test(fromVerb)) return 'taken_back';
  const before = clauses.at(-onward.length - 1);
  if (before && own.startsWith(':') && RELAYING.test(wordsOf(before))) return 'relayed';
  // An agent with no contract is sent the requester's words, and judges them itself.
  if (profile.plainText) return undefined;
  const dictated = takesDictation(profile);
  if (!dictated && TRIAL.test(words)) return 'trial';

  const others = neighboursOf(clause, clauses).map(wordsOf);
  const sets = (kind: keyof typeof LEADING): boolean =>
    (!dictated && IN_CLAUSE[kind].test(own)) || [own, ...others].some((one) => LEADING[kind].test(one));
  // "She leaves on Friday. Disable her account then."
  const pointsAhead =
    /^then(?: \W)?$/.test(others.at(-1) ?? '') && clauses.some((one) => wordsOf(one).includes('<ahead>'));
  if (!takesTime(profile) && (pointsAhead || sets('later'))) return 'later';
  return sets('condition') ? 'condition' : undefined;
}

/** Whether any clause that could be the one to ask for a skill's change has a reservation. */
export function isReserved(clauses: Clause[], profile: Profile): boolean {
  const { action } = profile;
  const asking = clauses.filter((clause) => action && askingFor(clause, action));
  return (asking.length > 0 ? asking : clauses).some((clause) => reservationOf(clause, clauses, profile));
}

/** Leaves undone each change that the request has reservations about, or that was to follow something else that is not done. */
export function withoutReserved(clauses: Clause[], found: Goals): Goals {
  const undone: Goal[] = [];
  for (const goal of found.goals) {
    const { clause, profiles } = goal;
    // "Back it up, then restart it" must not restart what nothing has backed up.
    const before = clauses.findLast(
      ({ tokens }) => (tokens.at(-1)?.start ?? 0) < (clause.tokens[0]?.start ?? 0),
    );
    const isSkipped = [...found.background, ...found.uncovered, ...undone.map((one) => one.clause)].some(
      ({ tokens }) => tokens[0] === before?.tokens[0],
    );
    const waits = clause.follows && isSkipped;
    if (profiles.some((profile) => profile.action && (waits || reservationOf(clause, clauses, profile))))
      undone.push(goal);
  }
  return {
    ...found,
    goals: found.goals.filter((goal) => !undone.includes(goal)),
    uncovered: [...undone.map(({ clause }) => clause), ...found.uncovered],
  };
}
