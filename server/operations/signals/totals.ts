import { MINUTE_MS } from '../../domain/durations';
import { GRAINS, bucketOf, type Span } from '../../insights/buckets';

export const DAY_MINUTES = 1440;
const BASELINE_DAYS = 14;

/** The last so many minutes, from the quarter of an hour in which they begin to the end of the one under way. */
export function lastMinutes(now: number, minutes: number): Span {
  return {
    from: bucketOf(now - minutes * MINUTE_MS, GRAINS[0]),
    to: bucketOf(now, GRAINS[0]) + GRAINS[0] * MINUTE_MS,
  };
}

/** What a span is compared with. It lies on large buckets, which keeps it to a few rows for each subject. */
export function baselineOf({ from }: Span): Span {
  return {
    from: bucketOf(from, DAY_MINUTES) - BASELINE_DAYS * DAY_MINUTES * MINUTE_MS,
    to: bucketOf(from, GRAINS[2]),
  };
}

export function totalOf<Measure extends string>(
  rows: readonly Record<NoInfer<Measure>, number>[],
  measures: readonly Measure[],
): Record<Measure, number> {
  const sums = measures.map((name) => [name, rows.reduce((sum, row) => sum + row[name], 0)]);
  return Object.fromEntries(sums) as Record<Measure, number>;
}

export const ratioOf = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);
