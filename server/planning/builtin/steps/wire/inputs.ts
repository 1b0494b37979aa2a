import type { Wire } from '../../../../domain/plan';
import type { Profile } from '../../cards/profile';
import type { Assembly, Purpose } from '../assembly';
import { fillFromEarlierSteps, leansOnEarlier } from './earlier-steps';
import {
  fillFromEarlierRequest,
  fillFromFarWords,
  fillFromNearWords,
  fillWithInstruction,
  passOverModelNumbers,
  passOverOptions,
  readSaid,
} from './said';
import { fillFromLister, fillFromSuppliers, passOnFindings } from './suppliers';
import { fill, fromSameRecord, type Wiring } from './wiring';

/** The run's input, the requester's attributes, and the record that this step is known to be about. */
function fillWithSettled(wiring: Wiring): void {
  const {
    profile,
    assembly,
    purpose: { fixed, partners },
  } = wiring;
  fill(wiring, ({ name }) => Object.hasOwn(assembly.input, name) && { from: 'input', path: name });
  fill(wiring, ({ name }) => {
    const value = assembly.principal.attributes[profile.capability.bindings[name] ?? ''];
    return value !== undefined && { from: 'value', value };
  });
  fill(wiring, (slot) => fixed?.has(slot) && { from: 'value', value: fixed.get(slot)?.value });
  fill(wiring, (slot) => slot.kind === 'identifier' && fromSameRecord(wiring, slot, partners));
}

/**
 * Finds each input of a skill, from the surest source to the least sure, adding supplying steps to the assembly
 * where they are needed. What cannot be found is left out, and the run asks for it.
 */
export function wireInputs(
  profile: Profile,
  purpose: Purpose,
  assembly: Assembly,
  chain = [profile],
): Record<string, Wire> {
  const wiring: Wiring = {
    profile,
    purpose,
    assembly,
    chain,
    inputs: {},
    waiting: new Set(profile.inputs),
    wireSupplier: (supplier, into) => wireInputs(supplier, purpose, into, [...chain, supplier]),
  };
  const said = readSaid(wiring);
  // Asked before anything that was said is passed over.
  const leans = leansOnEarlier(wiring, said);

  fillWithSettled(wiring);
  passOverOptions(wiring, said);
  passOverModelNumbers(wiring, said);
  fillFromNearWords(wiring, said);
  fillFromEarlierRequest(wiring);
  fillFromEarlierSteps(wiring, leans);
  fillFromFarWords(wiring, said);
  fillFromSuppliers(wiring);
  fillFromLister(wiring);
  fillWithInstruction(wiring);
  passOnFindings(wiring);
  return wiring.inputs;
}
