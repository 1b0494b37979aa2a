import { DateTime } from 'luxon';
import { MINUTE_MS } from '../../domain/durations';
import type { Calendar } from '../../domain/queue';

/** A calendar with so few hours that this many days do not hold a duration is refused when it is saved. */
export const HORIZON_DAYS = 3660;

/** The open stretches of one local day, as instants, in order. They may overlap. */
function stretchesOf(day: DateTime, { hours, holidays }: Calendar): [number, number][] {
  if (holidays.includes(day.toISODate() ?? '')) return [];
  // Wall-clock times, so that 09:00 is still 09:00 after the clocks change.
  const at = (time: string): number =>
    time === '24:00'
      ? day.plus({ days: 1 }).startOf('day').toMillis()
      : day.set({ hour: Number(time.slice(0, 2)), minute: Number(time.slice(3)) }).toMillis();
  return hours
    .filter(({ days }) => days.includes(day.weekday))
    .map(({ from, to }): [number, number] => [at(from), at(to)])
    .sort(([a], [b]) => a - b);
}

/** The instant at which `minutes` of business time have passed since `start`. */
export function addBusinessMinutes(start: Date, minutes: number, calendar: Calendar | null): Date {
  let [cursor, left] = [start.getTime(), Math.round(minutes * MINUTE_MS)];
  if (!calendar || left === 0) return new Date(cursor + left);
  let day = DateTime.fromJSDate(start, { zone: calendar.zone }).startOf('day');
  for (let passed = 0; passed < HORIZON_DAYS; passed++, day = day.plus({ days: 1 }).startOf('day')) {
    for (const [opens, closes] of stretchesOf(day, calendar)) {
      const from = Math.max(opens, cursor);
      if (closes <= from) continue;
      if (from + left <= closes) return new Date(from + left);
      left -= closes - from;
      cursor = closes;
    }
  }
  return day.toJSDate();
}
