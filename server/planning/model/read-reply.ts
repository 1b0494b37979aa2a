import type { Plan, PlanStep, RunRequest, Wire } from '../../domain/plan';
import { isChecker } from '../builtin/cards/finishers';
import type { Slot } from '../builtin/cards/slots';
import { inventsNothing, isGrounded, isQuoted, type Said } from './ground';
import type { Reply, ReplyInput, ReplyStep } from './reply';
import type { Offer, Shortlist } from './shortlist';

const MOST_NAME_LENGTH = 100;
const named = (name: string): string => `“${name.slice(0, MOST_NAME_LENGTH)}”`;

interface Reading {
  request: RunRequest;
  shortlist: Shortlist;
  /** What the model must put right. */
  faults: string[];
}

/**
 * The words that a step's values may come from. For a change they are the clauses that ask for it and the
 * background, so that a record which is only asked about, or is to be left alone, cannot be changed.
 */
function saidFor({ profile, askedBy }: Offer, { text, parts, everything, earlier }: Shortlist): Said {
  const clauses = parts.map(({ clause }) => clause);
  // "Look up order 7 and refund it"
  const leans = askedBy.some(({ refersBack }) => refersBack);
  const own = clauses.filter(
    (clause) => askedBy.includes(clause) || (!clause.forbids && (leans || clause.mood === 'statement')),
  );
  const whole = !profile.action || own.length === clauses.length;
  const words = whole ? text : own.map((clause) => clause.text).join('\n');
  return {
    words,
    text: [words, ...earlier.tokens.map((token) => token.text)].join(' '),
    tokens: [...(whole ? everything : own.flatMap(({ tokens }) => tokens)), ...earlier.tokens],
  };
}

/** A change is described to its agent in the requester's words only. */
function instructionOf({ instruction }: ReplyStep, { profile }: Offer, said: Said): string {
  const sound = !profile.action && instruction.trim() && inventsNothing(instruction, said);
  return sound ? instruction.trim() : said.words;
}

/** Undefined when the model claims a value that the requester never gave. */
function wireOf(
  claims: ReplyInput[],
  slot: Slot,
  { profile }: Offer,
  said: Said,
  { input }: RunRequest,
): Wire | undefined {
  const [{ from, value, step, field }] = claims as [ReplyInput];
  if (from === 'text') return { from, steps: claims.flatMap((claim) => claim.step ?? []) };
  if (from === 'step') return { from, step: step ?? '', path: field ?? slot.name };
  if (from === 'input')
    return Object.hasOwn(input, field?.split('.')[0] ?? '') ? { from, path: field ?? '' } : undefined;
  const numeric =
    ['number', 'integer'].includes(slot.type ?? '') && typeof value === 'string' && value.trim();
  const given = numeric ? Number(value) : value;
  const mayRephrase = slot.kind === 'prose' && !profile.action && typeof given === 'string';
  const sound = mayRephrase ? inventsNothing(given, said) : isGrounded(given, slot, said);
  return sound ? { from: 'value', value: slot.list ? [given].flat() : given } : undefined;
}

function stepOf(step: ReplyStep, reading: Reading): PlanStep[] {
  const { request, shortlist, faults } = reading;
  const offer = shortlist.offers.get(step.skill);
  if (!offer) {
    faults.push(`Step ${named(step.id)} names ${named(step.skill)}, which is not on offer.`);
    return [];
  }
  const { profile, match } = offer;
  const { key: capability, family } = profile.capability;
  const said = saidFor(offer, shortlist);
  const instruction = instructionOf(step, offer, said);
  const claimed = step.inputs.filter(({ from, value }) => from !== 'request' || (value ?? '') !== '');
  const unknown = claimed.find(({ name }) => !profile.inputs.some((slot) => slot.name === name));
  if (unknown && !profile.plainText) faults.push(`${named(step.skill)} has no input ${named(unknown.name)}.`);

  const inputs: Record<string, Wire> = {};
  const asks: string[] = [];
  for (const slot of profile.inputs) {
    const { name, kind, required, list } = slot;
    const claims = claimed.filter((claim) => claim.name === name);
    const wire = Object.hasOwn(request.input, name)
      ? ({ from: 'input', path: name } as const)
      : claims.length > 0 && wireOf(claims, slot, offer, said, request);
    const takesWords =
      kind === 'prose' && !list && (claims.length > 0 || (required && step.after.length === 0));
    if (wire) inputs[name] = wire;
    else if (takesWords) inputs[name] = { from: 'value', value: instruction };
    // Left out, an optional amount or filter would quietly mean "all of it".
    else if (claims.length > 0) asks.push(name);
  }
  const after = [...step.after, ...(profile.plainText ? claimed.flatMap((claim) => claim.step ?? []) : [])];
  const checks = after.length + Object.keys(inputs).length > 0 && step.checks && !profile.action;
  const judges =
    isChecker(profile) && Object.values(inputs).some(({ from }) => from === 'step' || from === 'text');
  return [
    {
      id: step.id,
      capability,
      family,
      instruction,
      inputs,
      after,
      match,
      checks: checks || judges,
      asks: asks.length > 0 ? asks : undefined,
    },
  ];
}

/** What goes in the answer as missing must be the requester's words, whatever the model wrote. */
function uncoveredIn({ uncovered }: Reply, { text, parts, unread }: Shortlist): string[] {
  const quotes = uncovered.flatMap((words) => {
    if (isQuoted(words, text)) return words.trim();
    const shared = parts.map(
      ({ clause }) =>
        clause.tokens.filter((token) => token.terms.length > 0 && isQuoted(token.text, words)).length,
    );
    const most = Math.max(...shared);
    return (most > 0 && parts[shared.indexOf(most)]?.clause.text) || [];
  });
  return [...new Set([...quotes, ...unread])];
}

/** Makes a plan of a model's reply, taking from it only what the request bears out; or says what is wrong with it. */
export function readReply(reply: Reply, request: RunRequest, shortlist: Shortlist): Plan | string {
  const reading: Reading = { request, shortlist, faults: [] };
  const steps = reply.steps.flatMap((step) => stepOf(step, reading));
  for (const { handle, profile, askedBy } of shortlist.offers.values()) {
    const made = steps.filter(({ family }) => profile.action && family === profile.capability.family);
    const distinct = new Set(made.map(({ inputs }) => JSON.stringify(inputs))).size;
    if (made.length > Math.max(distinct, askedBy.length))
      reading.faults.push(`${named(handle)} makes the same change twice, and the request asks for it once.`);
  }
  if (reading.faults.length > 0) return reading.faults.join(' ');
  return { source: 'model', steps, uncovered: uncoveredIn(reply, shortlist) };
}
