import type { Wire } from '../../../../domain/plan';
import type { Profile } from '../../cards/profile';
import type { Slot } from '../../cards/slots';
import { listsFor, supplyOf } from '../../cards/supply';
import { addDraft } from '../draft';
import { fill, fromSameRecord, guessesAmount, type Wiring } from './wiring';

const MOST_SUPPLY_DEPTH = 3;

/** Whether a field holds something that people look up rather than type. */
function isLookedUp(slot: Slot, supplier: Profile): boolean {
  if (slot.kind === 'identifier' || slot.kind === 'structure') return true;
  if (slot.kind === 'name' && slot.words.length > 1) return supplier.nameTerms.includes(slot.label[0] ?? '');
  // A skill that reads free text and labels it, such as a classifier, gives what the text only implies.
  const labels = supplier.inputs.length > 0 && supplier.inputs.every(({ kind }) => kind === 'prose');
  return (
    labels && (slot.kind === 'choice' || slot.kind === 'string') && supplyOf(supplier, slot)?.agreement === 1
  );
}

/** Adds the step that best supplies a field, and those that it needs in turn. */
function fromSupplier(wiring: Wiring, slot: Slot): Wire | undefined {
  const { profile: consumer, purpose, assembly, chain } = wiring;
  if (chain.length > MOST_SUPPLY_DEPTH) return undefined;
  const said = new Set(purpose.own.flatMap((token) => token.terms));
  const offers = assembly.helpers.flatMap((profile) => {
    const supply = chain.includes(profile) ? null : supplyOf(profile, slot);
    if (!supply || !isLookedUp(slot, profile)) return [];
    const trial = { ...assembly, drafts: [...assembly.drafts] };
    const inputs = wiring.wireSupplier(profile, trial);
    const lacking = profile.inputs.filter(({ name, required }) => required && !inputs[name]);
    // What the requester must be asked for anyway, the supplier may ask for and hand on.
    const complete = lacking.every(
      ({ name }) =>
        name !== slot.name &&
        consumer.inputs.some((own) => own.required && own.name === name && supplyOf(profile, own)),
    );
    // With nothing to go on, a lookup would return some record, but not the one that was meant.
    const blind = slot.kind === 'identifier' && Object.keys(inputs).length + lacking.length === 0;
    if (!complete || blind) return [];
    const kinship = Number(
      profile.capability.agentId === consumer.capability.agentId ||
        profile.nameTerms[0] === consumer.nameTerms[0],
    );
    const related =
      profile.nameTerms.filter((term) => said.has(term) || consumer.vocabulary.has(term)).length /
      (profile.nameTerms.length + 1);
    return [
      {
        profile,
        inputs,
        path: supply.path,
        drafts: trial.drafts,
        merit: supply.agreement + 0.3 * kinship + 0.5 * related - 0.3 * trial.drafts.length - lacking.length,
      },
    ];
  });
  const [best] = offers.sort((a, b) => b.merit - a.merit);
  if (!best) return undefined;
  assembly.drafts.push(...best.drafts.slice(assembly.drafts.length));
  const { profile, inputs, path } = best;
  const { id } = addDraft(assembly.drafts, {
    profile,
    inputs,
    instruction: purpose.instruction,
    answers: false,
  });
  return { from: 'step', step: id, path };
}

/** What must be given comes from a supplying step: one that the plan has, or else a new one. */
export function fillFromSuppliers(wiring: Wiring): void {
  fill(wiring, (slot) => {
    if (!slot.required && !slot.key) return undefined;
    const present = wiring.assembly.drafts.filter((draft) => !draft.answers && !guessesAmount(wiring, slot));
    return fromSameRecord(wiring, slot, present) ?? fromSupplier(wiring, slot);
  });
}

/** What is to be taken must first be found, unless the request says exactly which. */
export function fillFromLister(wiring: Wiring): void {
  const { profile, purpose, assembly, chain, waiting } = wiring;
  const isOffered = (slot: Slot, lister: Profile): boolean =>
    slot.required &&
    !guessesAmount(wiring, slot) &&
    lister.outputs.some(({ name }) => name === slot.name) &&
    !lister.inputs.some(({ name, required }) => required && name === slot.name);
  const lister =
    chain.length === 1 &&
    assembly.helpers.find(
      (other) => listsFor(other, profile) && [...waiting].some((slot) => isOffered(slot, other)),
    );
  if (!lister) return;
  const { id } =
    assembly.drafts.findLast((draft) => draft.profile === lister) ??
    addDraft(assembly.drafts, {
      profile: lister,
      inputs: wiring.wireSupplier(lister, assembly),
      instruction: purpose.instruction,
      answers: false,
    });
  fill(wiring, (slot) => isOffered(slot, lister) && { from: 'step', step: id, path: slot.name });
}

/** A step that was added for this purpose has worked on the same words, so what it found is worth passing on. */
export function passOnFindings(wiring: Wiring): void {
  const suppliers = wiring.assembly.drafts.filter(
    (draft) => !draft.answers && draft.instruction === wiring.purpose.instruction,
  );
  // An optional figure is a filter, and what one search found must not narrow the next.
  fill(
    wiring,
    (slot) =>
      slot.kind !== 'number' && !guessesAmount(wiring, slot) && fromSameRecord(wiring, slot, suppliers),
  );
}
