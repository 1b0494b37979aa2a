import type { Wire } from '../../../domain/plan';
import type { Profile } from '../cards/profile';
import type { Slot } from '../cards/slots';
import { typesAgree } from '../cards/supply';
import type { Draft } from './draft';
import type { Clause } from '../text/clauses';
import { isGeneral } from '../text/english';
import { changeAsked } from '../match/intent';
import { definitePhrases } from '../text/phrases';

/** How well a phrase names what a step did or returned, from 0 to 1. */
function naming(phrase: string[], { profile }: Draft): number {
  const names = [profile.nameTerms, ...profile.outputs.map(({ label }) => label)].flat();
  const shared = phrase.filter((term) => names.includes(term));
  const telling = shared.length > 1 || shared.some((term) => !isGeneral(term) && term !== 'id');
  return telling ? shared.length / phrase.length : 0;
}

/** The earlier step that a clause speaks of: by what that step returns or does, or else as "it" or "the result". */
export function stepReferredTo(clause: Clause, earlier: Draft[], { nameTerms }: Profile): Draft | undefined {
  const phrases = definitePhrases(clause)
    .map((tokens) => tokens.flatMap(({ terms }) => terms))
    .filter((phrase) => !phrase.every((term) => nameTerms.includes(term)));
  const mentions = (draft: Draft): number => Math.max(0, ...phrases.map((phrase) => naming(phrase, draft)));
  const [named] = earlier
    .toReversed()
    .filter((draft) => mentions(draft) >= 0.5)
    .sort((a, b) => mentions(b) - mentions(a));
  // "…then make a barcode for the total" can only mean something that has been worked out by then.
  const presumes =
    (clause.follows || changeAsked(clause) !== undefined) &&
    phrases.some((phrase) => phrase.length > 0 && phrase.every(isGeneral));
  return named ?? (clause.refersBack || presumes ? earlier.at(-1) : undefined);
}

/** Fills a field from a step that the requester pointed to, where no output has the field's name. */
export function wireByReference(slot: Slot, clause: Clause, source: Draft): Wire | undefined {
  const said = new Set([...clause.tokens.flatMap((token) => token.terms), ...slot.label]);
  const mentions = ({ label }: Slot): number => label.filter((term) => said.has(term)).length / label.length;
  const fitting = source.profile.outputs
    .filter((output) => typesAgree(output, slot))
    .sort((a, b) => mentions(b) - mentions(a));
  const [best] = fitting;
  if (best && (mentions(best) > 0 || (fitting.length === 1 && slot.kind !== 'identifier')))
    return { from: 'step', step: source.id, path: best.name };
  const takesText = slot.kind === 'prose' || (slot.kind === 'string' && slot.words.includes('data'));
  return takesText && !slot.list ? { from: 'text', steps: [source.id] } : undefined;
}
