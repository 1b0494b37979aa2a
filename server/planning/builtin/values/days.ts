import type { Profile } from '../cards/profile';
import type { Slot } from '../cards/slots';
import { DETERMINERS } from '../text/english';
import type { Token } from '../text/tokens';
import type { Mention } from './mentions';

const STARTS = new Set(['from', 'start', 'since', 'after', 'begin', 'in', 'min']);
const ENDS = new Set(['to', 'end', 'until', 'before', 'out', 'return', 'max']);

export function dated(slot: Slot, tokens: Token[]): Mention[] {
  const dates = tokens.filter((token) => token.period);
  const ends = slot.words.some((word) => ENDS.has(word));
  const starts = !ends && slot.words.some((word) => STARTS.has(word));
  const token = ends ? dates.at(-1) : dates[0];
  if (!token?.period) return [];
  const { first, last } = token.period;
  const lead =
    tokens.slice(0, tokens.indexOf(token)).findLast(({ lower }) => !DETERMINERS.has(lower))?.lower ?? '';
  if (ends ? ['since', 'after'].includes(lead) : starts && ['before', 'until', 'by'].includes(lead))
    return [];
  if (!ends && !starts && !first.hasSame(last, 'day')) return [];
  const moment = ends ? last.endOf('day') : first.startOf('day');
  return [
    {
      value: slot.format === 'date-time' ? moment.toISO() : moment.toISODate(),
      tokens: [token],
      certain: false,
    },
  ];
}

/** After one of these, a date is only where the reckoning starts, or the one that is not wanted. */
const OFFSET =
  /\b(?:(?:day|week|fortnight|month)s?(?: from| before| after| on)?|every|each|but|except|first|second|third|fourth|following)$/;

/** Whether the day on which a skill is to make its change would be a guess: "a week from Friday", "03/06/2026". */
export function isDayInDoubt({ action, inputs }: Profile, slot: Slot, tokens: Token[]): boolean {
  if (!action || slot.kind !== 'date') return false;
  const dates = tokens.filter(({ period }) => period);
  const isOffset = (date: Token): boolean => {
    const at = tokens.indexOf(date);
    const lead = tokens.slice(Math.max(0, at - 2), at).map(({ lower }) => lower);
    return OFFSET.test(lead.join(' '));
  };
  const fields = inputs.filter(({ kind }) => kind === 'date').length;
  const days = new Set(dates.map(({ period }) => period?.first.toISODate())).size;
  return (
    (days > fields && !slot.list) || dates.some((date) => date.period?.ambiguous === true || isOffset(date))
  );
}
