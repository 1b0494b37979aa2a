import type { Wire } from '../../../../domain/plan';
import { claimOn, type Profile } from '../../cards/profile';
import type { Slot } from '../../cards/slots';
import { isGeneral } from '../../text/english';
import { objectOf } from '../../text/roles';
import { isCurrency } from '../../values/amounts';
import type { Assembly, Purpose } from '../assembly';
import type { Draft } from '../draft';
import { concernsAnother, fromSteps } from './from-steps';

/** After one of these, the amount meant is not the one on record. */
const PART =
  /\b(?:half|third|quarter|part|partial|partially|percent|some|(?:one|two|three|\d\d?) of|shipping|difference|except|less|minus)\b|%/i;

/** One skill whose inputs are being found. */
export interface Wiring {
  profile: Profile;
  purpose: Purpose;
  assembly: Assembly;
  /** The goal, then each supplier down to this skill. */
  chain: Profile[];
  inputs: Record<string, Wire>;
  /** The fields that have no wire yet. */
  waiting: Set<Slot>;
  /** Finds the inputs of a skill that would supply this one. */
  wireSupplier(supplier: Profile, assembly: Assembly): Record<string, Wire>;
}

/** Tries one source on every field that is still open, so that a surer source always comes first. */
export function fill({ inputs, waiting }: Wiring, source: (slot: Slot) => Wire | false | undefined): void {
  for (const slot of waiting) {
    const wire = source(slot);
    if (!wire) continue;
    inputs[slot.name] = wire;
    waiting.delete(slot);
  }
}

/** What a lookup of one record found must never go to a step about another. */
export function fromSameRecord({ profile, inputs }: Wiring, slot: Slot, drafts: Draft[]): Wire | undefined {
  return fromSteps(
    slot,
    drafts.filter((draft) => !concernsAnother(draft, profile, inputs)),
  );
}

/** Whether taking an action's amount from another step would be a guess at what the request means. */
export function guessesAmount({ profile, purpose }: Wiring, slot: Slot): boolean {
  if (!profile.action || slot.kind !== 'money') return false;
  const { tokens, verb } = purpose.clause;
  // "Refund the tax on ORD-7"
  const namesPart = (verb ? objectOf(tokens, verb) : []).some(
    ({ kind, terms }) =>
      kind === 'word' && terms.every((term) => !isGeneral(term) && claimOn(profile, term) === 0),
  );
  return namesPart || PART.test(purpose.instruction) || [...purpose.own, ...tokens].some(isCurrency);
}
