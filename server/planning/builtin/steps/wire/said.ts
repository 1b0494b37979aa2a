import type { Wire } from '../../../../domain/plan';
import { draftSlot, findingsSlot, isChecker, isWriter } from '../../cards/finishers';
import { CLAIM, claimOn } from '../../cards/profile';
import type { Slot } from '../../cards/slots';
import { areKin, supplyOf } from '../../cards/supply';
import { isSpecific } from '../../match/reading';
import type { Token } from '../../text/tokens';
import { argumentsIn, type Arguments } from '../../values/arguments';
import type { Mention } from '../../values/mentions';
import { fromText } from './from-steps';
import { fill, type Wiring } from './wiring';

/** The values that the request offers for each field, the nearest words first. */
export interface Said {
  own: Arguments;
  around: Arguments;
  anywhere: Arguments;
}

const stated = (slot: Slot, mentions: Mention[] | undefined): Wire | undefined =>
  mentions && {
    from: 'value',
    value: slot.list ? [...new Set(mentions.map(({ value }) => value))] : mentions[0]?.value,
  };

const sure = (mentions: Mention[] | undefined): Mention[] | undefined =>
  mentions?.some(({ certain }) => certain) ? mentions : undefined;

export function readSaid({ profile, purpose, assembly, chain }: Wiring): Said {
  // What is quoted in a report of a fault is an error message, which says little without the words around it.
  const [goal = profile] = chain;
  const reportsFault =
    goal !== profile &&
    claimOn(goal, 'fault') >= CLAIM.example &&
    goal.inputs.every(({ kind }) => kind !== 'prose');
  const givenBy = (tokens: Token[]): Arguments =>
    new Map([...argumentsIn(profile, tokens)].filter(([{ kind }]) => !reportsFault || kind !== 'prose'));
  return {
    own: givenBy(purpose.own),
    around: givenBy(purpose.background),
    anywhere: argumentsIn(profile, assembly.everything),
  };
}

/** Capitalised words that another skill lists as an option are no name, unless this one lists them too. */
export function passOverOptions(wiring: Wiring, { own, around }: Said): void {
  if (wiring.profile.action) return;
  const isOption = ({ certain, value: word }: Mention): boolean =>
    !certain &&
    wiring.assembly.helpers.some(({ inputs }) =>
      inputs.some(
        ({ kind, values }) =>
          kind === 'choice' &&
          values.some((value) => String(value).toLowerCase() === String(word).toLowerCase()),
      ),
    );
  const hasOnlyOptions = (slot: Slot): boolean | undefined =>
    slot.kind === 'name' && own.get(slot)?.every(isOption);
  fill(wiring, (slot) => hasOnlyOptions(slot) && stated(slot, sure(around.get(slot))));
  for (const slot of own.keys())
    if (!slot.required && slot.values.length > 0 && hasOnlyOptions(slot)) own.delete(slot);
}

/** A model number is no id, unless it is called one or nothing could look the id up. */
export function passOverModelNumbers(
  { profile, purpose, assembly }: Wiring,
  { own, around, anywhere }: Said,
): void {
  const isLookedUpInstead = (slot: Slot): boolean =>
    slot.key &&
    !slot.pattern &&
    !purpose.own.some(({ lower }) => ['id', 'number', 'identifier'].includes(lower)) &&
    assembly.helpers.some(
      (other) =>
        other !== profile &&
        other.nameTerms[0] === profile.nameTerms[0] &&
        areKin(other, profile) &&
        supplyOf(other, slot) &&
        !other.inputs.some(({ key }) => key),
    );
  for (const slot of profile.inputs.filter(isLookedUpInstead))
    for (const found of [own, around, anywhere]) found.delete(slot);
}

/** The further from its clause a value stands, the surer it must be. */
export function fillFromNearWords(wiring: Wiring, { own, around, anywhere }: Said): void {
  const { profile, assembly } = wiring;
  const finishes = isWriter(profile) || isChecker(profile);
  function inBackground(slot: Slot): Mention[] | undefined {
    if (slot.required || slot.kind === 'date') return around.get(slot);
    return slot.kind === 'choice' && !slot.list ? undefined : sure(around.get(slot));
  }
  fill(wiring, (slot) => (!finishes || slot.kind === 'prose') && stated(slot, own.get(slot)));
  fill(wiring, (slot) => fromText(slot, profile, assembly));
  fill(wiring, (slot) => !finishes && stated(slot, inBackground(slot)));
  fill(
    wiring,
    (slot) => slot.required && slot.kind === 'identifier' && stated(slot, sure(anywhere.get(slot))),
  );
}

/** Whether the clause carries on from the request before this one. */
const goesOn = ({ purpose, assembly }: Wiring): boolean =>
  purpose.clause.refersBack || !assembly.everything.some(isSpecific);

/** A follow-up takes the one record or name that the request before it spoke of. */
export function fillFromEarlierRequest(wiring: Wiring): void {
  const recalled = argumentsIn(wiring.profile, wiring.assembly.earlier.tokens);
  fill(wiring, (slot) => {
    const mentions = sure(recalled.get(slot));
    const isOne = new Set(mentions?.map(({ value }) => value)).size === 1;
    const names = slot.kind === 'identifier' || slot.kind === 'name';
    return names && isOne && (slot.required || goesOn(wiring)) && stated(slot, mentions);
  });
}

export function fillFromFarWords(wiring: Wiring, { anywhere }: Said): void {
  fill(
    wiring,
    (slot) =>
      slot.required &&
      slot.kind !== 'prose' &&
      slot.kind !== 'money' &&
      slot.kind !== 'number' &&
      stated(slot, anywhere.get(slot)),
  );
}

/** Free text that is required, a reason or a query gets the step's instruction. */
export function fillWithInstruction(wiring: Wiring): void {
  const { profile, purpose, assembly } = wiring;
  const value =
    goesOn(wiring) && !profile.action
      ? `${assembly.earlier.text}\n${purpose.instruction}`.trim()
      : purpose.instruction;
  fill(wiring, (slot) => {
    const isWork = slot === findingsSlot(profile) || slot === draftSlot(profile);
    const isQuery = slot === profile.inputs[0] && slot.words.some((word) => word === 'q' || word === 'query');
    const wanted = slot.required || slot.words.includes('reason') || isQuery;
    return slot.kind === 'prose' && !slot.list && !isWork && wanted && { from: 'value', value };
  });
}
