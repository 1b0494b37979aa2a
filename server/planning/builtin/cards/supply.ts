import { stemmer } from 'stemmer';
import { isGeneral, isVerb } from '../text/english';
import { makesChange, type Profile } from './profile';
import type { Slot } from './slots';

/** How to fill an input from an output. */
export interface Supply {
  path: string;
  /** From 0 to 1. */
  agreement: number;
}

const isNumeric = ({ type }: Slot): boolean => type === 'number' || type === 'integer';
const stemsOf = ({ words }: Slot): string[] => words.map((word) => stemmer(word));

/** Whether the value of one field could be given to the other at all. */
export function typesAgree(output: Slot, input: Slot): boolean {
  if (output.pattern && input.pattern && output.pattern !== input.pattern) return false;
  if (output.list !== input.list) return false;
  // One service's id is a number and the next one's a string. It is written out when it is handed on.
  if (
    input.kind === 'identifier' &&
    input.type === 'string' &&
    !input.list &&
    !input.pattern &&
    isNumeric(output)
  )
    return true;
  return !output.type || !input.type || output.type === input.type || (isNumeric(output) && isNumeric(input));
}

/** Fields such as "status" and "type" are everywhere, and mean something else each time. */
const AMBIGUOUS = new Set([
  'id',
  'name',
  'status',
  'state',
  'type',
  'data',
  'result',
  'value',
  'date',
  'description',
  'message',
  'title',
  'url',
]);

function agreement(producer: Profile, output: Slot, input: Slot): number {
  if (!typesAgree(output, input)) return 0;
  const [given, wanted] = [stemsOf(output), stemsOf(input)];
  const within = (some: string[], all: string[]): boolean => some.every((stem) => all.includes(stem));
  if (given.join() === wanted.join()) return AMBIGUOUS.has(input.name) ? 0.4 : 1;
  if (input.pattern && input.pattern === output.pattern) return 0.9;
  // A `username` serves as a `username_or_email`.
  if (wanted.join(' ').split(' or ').includes(given.join(' ')) && !AMBIGUOUS.has(output.name)) return 0.9;
  // The `id` of "Find a room" is a `roomId`.
  if (given.at(-1) === wanted.at(-1) && within(wanted, [...given, ...producer.nameTerms, ...output.hints])) {
    return AMBIGUOUS.has(input.name) ? 0.4 : 0.8;
  }
  // A `cityId` serves as an `originCityId`.
  if (given.length > 1 && wanted.slice(-given.length).join() === given.join()) return 0.7;
  const shared = output.hints.filter((term) => input.hints.includes(term)).length;
  return shared >= 3 && shared >= 0.75 * Math.max(output.hints.length, input.hints.length) ? 0.7 : 0;
}

/** The least agreement at which two fields are taken for the same thing with no word from the requester. */
const SAME_FIELD = 0.7;

/** The output of a skill that best fills an input, by name, type and description. */
export function supplyOf(producer: Profile, input: Slot): Supply | null {
  const offers = producer.outputs.map((output) => ({
    path: output.name,
    agreement: agreement(producer, output, input),
  }));
  const best = offers.reduce<Supply | null>(
    (one, other) => (one && one.agreement >= other.agreement ? one : other),
    null,
  );
  return best && best.agreement >= SAME_FIELD ? best : null;
}

export function feeds(producer: Profile, consumer: Profile): boolean {
  return consumer.inputs.some((input) => supplyOf(producer, input));
}

/** One skill narrows a set of records, and the other goes on from that set. */
export function passesList(producer: Profile, { inputs }: Profile): boolean {
  return inputs.some((input) => input.list && input.kind === 'identifier' && supplyOf(producer, input));
}

/** One skill lists what is to be had, in the very fields that the other needs to take it: rooms, and booking one. */
export function listsFor(lister: Profile, taker: Profile): boolean {
  const listed = taker.inputs.filter(({ name }) => lister.outputs.some((output) => output.name === name));
  return (
    makesChange(taker) &&
    !makesChange(lister) &&
    listed.length >= Math.max(2, taker.inputs.length * 0.5) &&
    lister.nameTerms.some((term) => taker.nameTerms.includes(term))
  );
}

export function suppliesKey(producer: Profile, { inputs }: Profile): boolean {
  return inputs.some((input) => input.key && !input.pattern && supplyOf(producer, input));
}

/** Whether two skills are made to be used together, or are named as parts of one service. */
export function areKin(one: Profile, other: Profile): boolean {
  const [lead = ''] = one.nameTerms;
  return (
    one !== other &&
    ((lead === other.nameTerms[0] && !isVerb(lead) && !isGeneral(lead) && !one.verbs.includes(lead)) ||
      listsFor(one, other) ||
      listsFor(other, one) ||
      suppliesKey(one, other) ||
      suppliesKey(other, one))
  );
}
