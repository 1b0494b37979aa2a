import type { Slot } from '../cards/slots';
import { CURRENCIES, type Token } from '../text/tokens';
import { isLabelled } from './labels';
import type { Mention } from './mentions';

const SIGNS = { USD: /\$|\b(?:usd|dollar|buck)/, EUR: /€|\beur/, GBP: /£|\b(?:gbp|pound|quid)/ };

const currencyIn = (text: string): string | undefined =>
  Object.entries(SIGNS).find(([, sign]) => sign.test(text.replace(/\d/g, ' ')))?.[0];

/** Whether a token is money, or names a currency. */
export const isCurrency = ({ kind, text, lower }: Token): boolean =>
  kind === 'money' || CURRENCIES.has(text) || /^(?:cent|franc|peso|pound|quid|rupee|yen)s?$/.test(lower);

/** Whether an amount is in another currency than the one that its field is named for. */
function isForeign({ words, label }: Slot, tokens: Token[], token: Token): boolean {
  const wanted = [...words, ...label].find((word) => /^(?:usd|dollars?|eur|euros?|gbp)$/.test(word));
  if (!wanted) return false;
  const at = tokens.indexOf(token);
  const [before, after] = [tokens[at - 1], tokens[at + 1]];
  // "CA$40"
  if (before?.kind === 'word' && before.end === token.start) return before.text !== 'US';
  const code = [after, before].find((word) => CURRENCIES.has(word?.text ?? ''))?.text;
  const said = code ?? currencyIn(token.lower) ?? /\p{Sc}/u.exec(token.text)?.[0];
  return said !== undefined && said !== currencyIn(wanted);
}

/** "$50 each" is not the amount for twelve. */
const isRate = (tokens: Token[], token: Token): boolean =>
  token.kind === 'money' &&
  ['each', 'apiece', 'per'].includes(tokens[tokens.indexOf(token) + 1]?.lower ?? '');

/** The one figure that some tokens give for a field. */
export function counted(slot: Slot, tokens: Token[], alone: boolean): Mention[] {
  const numbers = tokens.filter(
    (token) =>
      token.amount !== undefined &&
      (slot.type !== 'integer' || slot.kind === 'money' || Number.isInteger(token.amount)),
  );
  const money = tokens.filter((token) => token.kind === 'money');
  const labelled = numbers.filter((token) => isLabelled(slot, tokens, tokens.indexOf(token)));
  // In "$20 of the $80" the first is meant. Any other pair is for the requester to settle.
  const [first, second] = money;
  const part = first && second && tokens[tokens.indexOf(first) + 1]?.lower === 'of' ? [first] : money;
  const bare = numbers.filter((token) => token.kind === 'number' && !/[#%]/.test(token.text));
  // A bare number before a noun counts that noun: "2 chairs" is no amount of money.
  const counts = (next?: Token): boolean =>
    next !== undefined && (next.terms.length > 0 || next.lower === 'of');
  const unattached = bare.filter(
    (token) => slot.kind !== 'money' || !counts(tokens[tokens.indexOf(token) + 1]),
  );
  const guesses = !alone
    ? []
    : slot.kind === 'money' && money.length > 0
      ? part
      : slot.required
        ? unattached
        : [];
  const [token, ...others] = labelled.length > 0 ? labelled.slice(0, 1) : guesses;
  if (token?.amount === undefined || others.length > 0) return [];
  if (slot.kind === 'money' && isForeign(slot, tokens, token)) return [];
  if (labelled.length === 0 && bare.length > 0 && isRate(tokens, token)) return [];
  const value =
    slot.words.includes('cents') && token.kind === 'money' ? Math.round(token.amount * 100) : token.amount;
  return [{ value, tokens: [token], certain: false }];
}
