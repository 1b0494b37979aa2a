import { isJsonObject } from '../../domain/json';
import type { Slot } from '../builtin/cards/slots';
import { speltNumber, tokenize, type Token } from '../builtin/text/tokens';
import { mentionsOf } from '../builtin/values/mentions';

/** The requester's own words, which are all that a value may come from. */
export interface Said {
  /** As written in this request. */
  words: string;
  /** With what a follow-up recalls of the request before. */
  text: string;
  tokens: Token[];
}

/** Words alone, so that case, spacing and punctuation make no difference. */
const plain = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/(?:[^\p{L}\p{N}.@-]|[.-](?![\p{L}\p{N}]))+/gu, ' ')
    .trim()} `;

export function isQuoted(words: string, text: string): boolean {
  const wanted = plain(words);
  // Scripts without spaces have no edges to respect.
  const spaced = !/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(wanted);
  return wanted.trim() !== '' && plain(text).includes(spaced ? wanted : wanted.trim());
}

function givesNumber(value: number, { tokens }: Said): boolean {
  return tokens.some(
    (token) =>
      (token.amount ?? speltNumber(token.lower)) === value ||
      (token.text.endsWith('%') && token.amount !== undefined && token.amount / 100 === value),
  );
}

function givesDay(value: string, { tokens }: Said): boolean {
  const ends = tokens.flatMap(({ period }) => (period ? [period.first, period.last] : []));
  return ends.some((day) => day.toISODate() === /^\d{4}-\d\d-\d\d(?=T|$)/.exec(value)?.[0]);
}

/** Whether a text that a model wrote brings in no id, figure or address of its own. */
export function inventsNothing(text: string, said: Said): boolean {
  return tokenize(text).every((token) => {
    if (['word', 'mark'].includes(token.kind) || isQuoted(token.text, said.text)) return true;
    if (token.kind === 'quote') return inventsNothing(token.text.replace(/["“”'‘’]/g, ' '), said);
    if (token.kind === 'date') return givesDay(token.period?.first.toISODate() ?? '', said);
    // "ORD-1002" for "order 1002"
    const figure =
      token.amount ?? (token.kind === 'code' ? /^[a-z]+-?(\d+)$/.exec(token.lower)?.[1] : undefined);
    return figure !== undefined && givesNumber(Number(figure), said);
  });
}

/** Whether the requester gave this value for this field, in these words or in the form that the contract wants. */
export function isGrounded(value: unknown, slot: Slot, said: Said): boolean {
  if (Array.isArray(value)) return value.length > 0 && value.every((item) => isGrounded(item, slot, said));
  if (isJsonObject(value)) return isGrounded(Object.values(value), slot, said);
  if (typeof value === 'boolean')
    return said.tokens.some(({ terms }) => terms.some((term) => slot.label.includes(term)));
  const read = mentionsOf(slot, said.tokens, { alone: true, isCardWord: () => false });
  if (read.some((mention) => mention.value === value)) return true;
  if (typeof value === 'number') {
    // "Refund order 1002" names no amount, although it has a number.
    const priced = slot.kind === 'money' && said.tokens.some(({ kind }) => kind === 'money');
    const tokens = said.tokens.filter((token, index) =>
      priced ? token.kind === 'money' : slot.kind !== 'money' || !isNumberOfThing(said.tokens, index, slot),
    );
    return givesNumber(value, { ...said, tokens });
  }
  return typeof value === 'string' && (isQuoted(value, said.text) || givesDay(value, said));
}

function isNumberOfThing(tokens: Token[], index: number, { label }: Slot): boolean {
  const before = tokens[index - 1];
  const named = before?.role === 'noun' && before.terms.some((term) => !label.includes(term));
  return named || (tokens[index]?.text.startsWith('#') ?? false);
}
