import type { Slot } from '../cards/slots';
import { DETERMINERS } from '../text/english';
import type { Token } from '../text/tokens';

const LINKING = new Set(['is', 'of', 'as', 'to', 'number', 'no', 'id', 'named', 'called', ':', '.']);

/** Whether the field is named just before the token, as in "order no. 7", or just after, as in "7 nights". */
export function isLabelled(slot: Slot, tokens: Token[], index: number): boolean {
  const names = (token: Token | undefined): boolean =>
    token?.terms.some((term) => slot.label.includes(term)) ?? false;
  const before = tokens.slice(Math.max(0, index - 3), index).reverse();
  const label = before.find((token) => names(token) || !LINKING.has(token.lower));
  return (
    names(label) ||
    (slot.kind !== 'identifier' && tokens[index]?.kind === 'number' && names(tokens[index + 1]))
  );
}

const RULING_OUT =
  /(?:^| )(?:(?:,|and|but) not(?: (?:on|for|to|in))?|except(?: for)?|excluding|instead of|(?:rather|other) than|apart from)$/;

/** Whether a value is named only to be left out: "ORD-1, not order ORD-2", "everyone except Acme". */
export function isRuledOut(slot: Slot, tokens: Token[], index: number): boolean {
  const lead = tokens
    .slice(Math.max(0, index - 6), index)
    .filter(({ lower, terms }) => !DETERMINERS.has(lower) && !terms.some((term) => slot.label.includes(term)))
    // A value ends a phrase as a comma does.
    .map(({ kind, lower, proper }) => (kind === 'word' && !proper ? lower : ','));
  return RULING_OUT.test(lead.join(' '));
}
