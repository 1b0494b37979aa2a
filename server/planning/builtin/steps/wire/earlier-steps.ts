import { isChecker, isWriter } from '../../cards/finishers';
import type { Slot } from '../../cards/slots';
import { TRANSFORMS } from '../../text/english';
import type { Draft } from '../draft';
import { stepReferredTo, wireByReference } from '../references';
import type { Said } from './said';
import { fill, fromSameRecord, guessesAmount, type Wiring } from './wiring';

/** "…and what is the total?" is about the records just found; "…and what is our total?" is not. */
export function leansOnEarlier({ profile, purpose: { clause } }: Wiring, { own }: Said): boolean {
  return (
    !clause.tokens.some(({ lower }) => ['our', 'my', 'all', 'we', 'overall'].includes(lower)) &&
    (own.size === 0 ||
      !clause.tokens.some(({ terms }) => terms.some((term) => profile.nameTerms.includes(term))))
  );
}

/** Takes a field from the step that the clause points to, unless that step feeds this one already. */
function fillByReference(wiring: Wiring, referred: Draft): void {
  const {
    inputs,
    waiting,
    purpose: { clause },
  } = wiring;
  if (Object.values(inputs).some((wire) => wire.from === 'step' && wire.step === referred.id)) return;
  const pointed = [...waiting]
    .filter(({ required, kind }) => required && kind !== 'choice' && kind !== 'date')
    .find((slot) => wireByReference(slot, clause, referred));
  fill(
    wiring,
    (slot) => slot === pointed && !guessesAmount(wiring, slot) && wireByReference(slot, clause, referred),
  );
}

/** Takes what steps that are in the plan already will produce. */
export function fillFromEarlierSteps(wiring: Wiring, leans: boolean): void {
  const {
    profile,
    assembly,
    chain,
    purpose: { clause, partners },
  } = wiring;
  const earlier = assembly.drafts.filter((draft) => draft.answers || partners.includes(draft));
  const isGoal = chain.length === 1;
  const material = TRANSFORMS.has(profile.verbs[0] ?? '') ? partners.at(-1) : undefined;
  const referred = isGoal ? (material ?? stepReferredTo(clause, earlier, profile)) : undefined;
  const finishes = isWriter(profile) || isChecker(profile);
  const continues = (slot: Slot): boolean =>
    slot.required ||
    slot.key ||
    finishes ||
    (slot.kind === 'identifier' && (referred !== undefined || (isGoal && slot.list && leans)));
  fill(
    wiring,
    (slot) =>
      continues(slot) &&
      !guessesAmount(wiring, slot) &&
      fromSameRecord(wiring, slot, slot.kind === 'prose' ? earlier : assembly.drafts),
  );
  if (referred) fillByReference(wiring, referred);
}
