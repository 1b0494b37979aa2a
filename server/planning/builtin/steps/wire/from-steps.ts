import type { Wire } from '../../../../domain/plan';
import type { Profile } from '../../cards/profile';
import type { Slot } from '../../cards/slots';
import { supplyOf } from '../../cards/supply';
import type { Assembly } from '../assembly';
import type { Draft } from '../draft';
import { draftSlot, findingsSlot, isChecker, isWriter } from '../../cards/finishers';

export function fromSteps(slot: Slot, drafts: Draft[]): Wire | undefined {
  const offers = drafts.flatMap((draft) => {
    const supply = supplyOf(draft.profile, slot);
    // A step that was handed the key only repeats it, so the next need not wait for that step.
    const repeats = slot.key && !slot.pattern && draft.inputs[slot.name]?.from === 'step';
    return supply && !repeats ? [{ ...supply, step: draft.id }] : [];
  });
  const [best] = offers.toReversed().sort((a, b) => b.agreement - a.agreement);
  return best && { from: 'step', step: best.step, path: best.path };
}

export function concernsAnother(
  draft: Draft,
  { inputs: slots }: Profile,
  inputs: Record<string, Wire>,
): boolean {
  return slots.some(({ name, kind }) => {
    const [own, other] = [inputs[name], draft.inputs[name]];
    return (
      (kind === 'identifier' || kind === 'name') &&
      own?.from === 'value' &&
      other?.from === 'value' &&
      own.value !== other.value
    );
  });
}

/** The text of earlier steps, for a skill that writes from findings or checks a draft. */
export function fromText(slot: Slot, profile: Profile, { drafts }: Assembly): Wire | undefined {
  const answers = drafts.filter((draft) => draft.answers);
  const writes = isWriter(profile) && slot === findingsSlot(profile);
  const steps = writes ? answers : isChecker(profile) && slot === draftSlot(profile) ? answers.slice(-1) : [];
  if (steps.length === 0) return undefined;
  // A writer that loses its findings can still write from the last thing that was gathered for them.
  const gathered = writes ? drafts.findLast((draft) => !draft.answers) : undefined;
  return { from: 'text', steps: steps.map(({ id }) => id), ...(gathered && { otherwise: [gathered.id] }) };
}
