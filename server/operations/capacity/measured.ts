import { z } from 'zod';
import { MINUTE_MS } from '../../domain/durations';
import { groupBy } from '../../domain/group-by';
import { GRAINS, bucketOf, type Span } from '../../insights/buckets';
import { SPEND } from '../../insights/costs/rollups';
import { sum } from '../../insights/rollups';
import type { Platform } from '../../platform/platform';
import { measureOutcomes } from '../health/measure';
import { CALLS, MODELS, REVIEWS } from '../signals/rollups';
import { DAY_MINUTES, lastMinutes, ratioOf, totalOf } from '../signals/totals';
import { namesOf } from '../subjects';

export const MEASURED_DAYS = 7;

const figure = z.number().nullable();

export const profileSchema = z.object({
  key: z.string(),
  name: z.string(),
  runs: z.int(),
  /** In the hours when it is in use. */
  runsAnHour: z.number(),
  steps: figure,
  /** The most steps of a plan that can run side by side. */
  fanOut: figure,
  tokens: z.number(),
  /** Items put to a person for each run: referrals, approvals, doubts and spot checks. */
  referralRate: z.number(),
  /** The reviewers' time on one item. */
  reviewMinutes: figure,
});
export type Profile = z.infer<typeof profileSchema>;

type Rows<R extends { keys: readonly string[]; measures: readonly string[] }> = (Record<
  R['keys'][number],
  string
> &
  Record<R['measures'][number], number>)[];

/** The last week's use, by use case. */
export interface Measured {
  profiles: Profile[];
  span: Span;
  calls: Rows<{ keys: typeof CALLS.keys; measures: ['latencyMs'] }>;
  models: Rows<typeof MODELS>;
  reviews: Rows<typeof REVIEWS>;
}

/**
 * The rate that the average run arrives amid. Nights and weekends do not dilute it as they do a mean, and
 * chance does not inflate it as it does a peak: for Poisson arrivals, n(n - 1) is unbiased for the rate squared.
 */
export function busyRate(hourly: number[], hours: number): number {
  const total = hourly.reduce((all, count) => all + count, 0);
  const pairs = hourly.reduce((all, count) => all + count * (count - 1), 0);
  return Math.max(total / hours, ratioOf(pairs, total) ?? 0);
}

export const visitsOf = ({ votes, decided }: { votes: number; decided: number }): number =>
  Math.max(1, ratioOf(votes, decided) ?? 1);

export async function readMeasured(platform: Platform, now: number): Promise<Measured> {
  const week = lastMinutes(now, MEASURED_DAYS * DAY_MINUTES);
  const span: Span = { ...week, from: bucketOf(week.from, GRAINS[1]) };
  const spans = [span];
  const [outcomes, hourly, calls, models, reviews, allSpend, names] = await Promise.all([
    measureOutcomes(platform, span),
    platform.db.outcomeRollup.findMany({
      where: { minutes: GRAINS[1], at: { gte: new Date(span.from) } },
      select: { useCaseKey: true, started: true },
    }),
    sum(platform, CALLS, { spans, by: CALLS.keys, measures: ['latencyMs'] }),
    sum(platform, MODELS, { spans, by: MODELS.keys, measures: MODELS.measures }),
    sum(platform, REVIEWS, { spans, by: REVIEWS.keys, measures: REVIEWS.measures }),
    sum(platform, SPEND, { spans, by: ['useCaseKey', 'source'], measures: ['tokens'] }),
    namesOf(platform, 'use_case'),
  ]);
  const spend = allSpend.filter(({ source }) => source === 'run');
  const byUseCase = <Row extends { useCaseKey: string }>(rows: Row[], key: string): Row[] =>
    rows.filter(({ useCaseKey }) => useCaseKey === key);
  const hours = groupBy(hourly, ({ useCaseKey }) => useCaseKey);

  const profiles = [...outcomes].flatMap(([key, { started: runs, plans, steps, fanOut }]) => {
    if (runs === 0) return [];
    const review = totalOf(byUseCase(reviews, key), REVIEWS.measures);
    const minutes = ratioOf(review.tookMs / MINUTE_MS, review.timedVotes);
    return {
      key,
      name: names.get(key) ?? key,
      runs,
      runsAnHour: busyRate(hours.get(key)?.map(({ started }) => started) ?? [], MEASURED_DAYS * 24),
      steps: ratioOf(steps, plans),
      fanOut: ratioOf(fanOut, plans),
      tokens: totalOf(byUseCase(spend, key), ['tokens']).tokens / runs,
      referralRate: review.opened / runs,
      reviewMinutes: minutes && minutes * visitsOf(review),
    };
  });
  return { profiles: profiles.sort((a, b) => b.runs - a.runs), span, calls, models, reviews };
}
