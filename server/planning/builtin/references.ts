import type { Wire } from '../../domain/plan';
import type { Slot } from './cards/slots';
import { typesAgree } from './cards/supply';
import type { Draft } from './draft';
import type { Clause } from './text/clauses';
import { DETERMINERS, isGeneral } from './text/english';

/** The terms of each phrase that opens with "the", "that" or the like: "the encrypted data". */
function definiteTerms({ tokens }: Clause): string[] {
  return tokens.flatMap((token, index) => {
    if (!DETERMINERS.has(token.lower) || token.lower === 'a' || token.lower === 'an') return [];
    const rest = tokens.slice(index + 1, index + 5);
    const end = rest.findIndex((next) => next.kind !== 'word' || next.terms.length === 0);
    return rest.slice(0, end < 0 ? undefined : end).flatMap((next) => next.terms);
  });
}

/** The earlier step that a clause speaks of: by what that step returns or does, or else as "it" or "the result". */
export function stepReferredTo(clause: Clause, earlier: Draft[], ownTerms: string[]): Draft | undefined {
  const terms = definiteTerms(clause).filter((term) => !ownTerms.includes(term));
  const mentions = ({ profile }: Draft): number => {
    const names = [...profile.nameTerms, ...profile.outputs.flatMap(({ label }) => label)];
    return terms.reduce((sum, term) => sum + (names.includes(term) ? (isGeneral(term) ? 0.5 : 1) : 0), 0);
  };
  const [named] = earlier
    .toReversed()
    .filter((draft) => mentions(draft) >= 1)
    .sort((a, b) => mentions(b) - mentions(a));
  return named ?? (clause.refersBack ? earlier.at(-1) : undefined);
}

/** Fills a field from a step that the requester pointed to, where no output has the field's name. */
export function wireByReference(slot: Slot, clause: Clause, source: Draft): Wire | undefined {
  const said = new Set([...clause.tokens.flatMap((token) => token.terms), ...slot.label]);
  const mentions = ({ label }: Slot): number => label.filter((term) => said.has(term)).length / label.length;
  const fitting = source.profile.outputs
    .filter((output) => typesAgree(output, slot))
    .sort((a, b) => mentions(b) - mentions(a));
  const [best] = fitting;
  if (best && (fitting.length === 1 || mentions(best) > 0))
    return { from: 'step', step: source.id, path: best.name };
  const takesText = slot.kind === 'prose' || (slot.kind === 'string' && slot.words.includes('data'));
  return takesText && !slot.list ? { from: 'text', steps: [source.id] } : undefined;
}
