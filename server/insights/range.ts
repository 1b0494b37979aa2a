import { DateTime, IANAZone } from 'luxon';
import { z } from 'zod';
import { Refusal } from '../domain/errors';
import type { Span } from './buckets';

const DEFAULT_DAYS = 30;
const MAX_YEARS = 10;

/** A function, because each GET route must have a schema of its own. */
export const rangeFields = (): {
  from: z.ZodOptional<z.ZodISODate>;
  to: z.ZodOptional<z.ZodISODate>;
  zone: z.ZodDefault<z.ZodString>;
} => ({
  from: z.iso.date().optional().describe('The first day. By default the range is the last 30 days.'),
  to: z.iso.date().optional().describe('The last day, which is included.'),
  zone: z.string().max(64).default('UTC').describe('The IANA time zone in which days begin.'),
});

export interface RangeQuery {
  from?: string;
  to?: string;
  zone: string;
}

export const rangeSchema = z.object({
  from: z.string(),
  to: z.string(),
  zone: z.string(),
  days: z.int(),
  /** The same range as instants: `start` is included and `end` is not. */
  start: z.string(),
  end: z.string(),
  previous: z.object({ from: z.string(), to: z.string() }),
  unit: z.enum(['day', 'week', 'month']),
  /** The parts that a series has a point for. */
  periods: z.array(z.object({ from: z.string(), to: z.string(), start: z.string(), end: z.string() })),
});
export type Range = z.infer<typeof rangeSchema>;

export interface ResolvedRange {
  range: Range;
  span: Span;
  previousSpan: Span;
  periodSpans: Span[];
  /** How many of its days have begun. */
  elapsedDays: number;
}

/** Where the clocks go forward at midnight, a day starts at one o'clock, so each start is looked up afresh. */
const shift = (day: DateTime, by: { days?: number; months?: number }): DateTime =>
  day.plus(by).startOf('day');
const dateOf = (day: DateTime): string => day.toFormat('yyyy-MM-dd');
const spanOf = (start: DateTime, end: DateTime): Span => ({ from: start.toMillis(), to: end.toMillis() });

function describe(start: DateTime, end: DateTime): Range['periods'][number] {
  return {
    from: dateOf(start),
    to: dateOf(shift(end, { days: -1 })),
    start: start.toJSDate().toISOString(),
    end: end.toJSDate().toISOString(),
  };
}

/** Turns days in a zone into half-open spans, so that the parts of a range add up to the whole. */
export function resolveRange({ from, to, zone }: RangeQuery, now: number): ResolvedRange {
  if (!IANAZone.create(zone).isValid)
    throw new Refusal('invalid', 'zone: must be a time zone such as Asia/Kolkata');
  const last = (to ? DateTime.fromISO(to, { zone }) : DateTime.fromMillis(now, { zone })).startOf('day');
  const end = shift(last, { days: 1 });
  const start = from ? DateTime.fromISO(from, { zone }).startOf('day') : shift(end, { days: -DEFAULT_DAYS });
  if (start >= end) throw new Refusal('invalid', 'The range ends before it starts.');
  if (start.year < 1970 || last.year > 9998)
    throw new Refusal('invalid', 'Dates must lie between 1970 and 9998.');
  if (start.plus({ years: MAX_YEARS }) < end)
    throw new Refusal('invalid', `A range may span ${MAX_YEARS} years at most.`);

  const days = Math.round(end.diff(start).as('days'));
  const unit = days <= 45 ? 'day' : days <= 190 ? 'week' : 'month';
  const periods: [DateTime, DateTime][] = [];
  for (let at = start; at < end;) {
    const next = DateTime.min(at.plus({ [unit]: 1 }).startOf(unit), end);
    periods.push([at, next]);
    at = next;
  }
  // February is compared with January, not with January's last 28 days.
  const months =
    start.day === 1 && end.day === 1 ? 12 * (end.year - start.year) + end.month - start.month : 0;
  const before = shift(start, months > 0 ? { months: -months } : { days: -days });
  return {
    range: {
      ...describe(start, end),
      zone,
      days,
      unit,
      previous: { from: dateOf(before), to: dateOf(shift(start, { days: -1 })) },
      periods: periods.map((period) => describe(...period)),
    },
    elapsedDays: Math.max(
      0,
      Math.min(days, Math.floor(DateTime.fromMillis(now, { zone }).diff(start, 'days').days) + 1),
    ),
    span: spanOf(start, end),
    previousSpan: spanOf(before, start),
    periodSpans: periods.map((period) => spanOf(...period)),
  };
}
