import { groupBy } from '../../domain/group-by';
import { GRAINS, bucketOf } from '../../insights/buckets';
import { foldOversight, timesOf, voteFacts } from '../../insights/oversight/fold';
import { medianOf, type Bin } from '../../insights/oversight/median';
import { DURATIONS, VOTES } from '../../insights/oversight/rollups';
import { sum } from '../../insights/rollups';
import { principalNames } from '../../access/principals';
import { Prisma } from '../../platform/generated/client';
import { boundsOf } from '../population';
import type { Cell, Report } from './table';

const QUARTER_MS = GRAINS[0] * 60_000;
const BEFORE_MEDIAN = ['decisions', 'approved', 'edited', 'rejected', 'onTime'] as const;
const AFTER_MEDIAN = ['faulty', 'caught', 'sound', 'passed'] as const;
const MEASURES = [...BEFORE_MEDIAN, ...AFTER_MEDIAN];

function rowOf(name: string, votes: Record<(typeof MEASURES)[number], number>[], times: Bin[] = []): Cell[] {
  const total = (measure: (typeof MEASURES)[number]): number =>
    votes.reduce((all, row) => all + row[measure], 0);
  const median = medianOf(times);
  return [
    name,
    ...BEFORE_MEDIAN.map(total),
    median && Number((median / 1000).toFixed(1)),
    ...AFTER_MEDIAN.map(total),
  ];
}

/** Whether review was real, over the items that closed: what each reviewer changed, how long they looked, and what they caught. */
export const OVERSIGHT: Report = {
  headings: [
    ...['Reviewer', 'Decisions', 'Approved', 'Edited', 'Rejected', 'On time', 'Median seconds'],
    ...['Faulty seeds', 'Caught', 'Sound seeds', 'Passed'],
  ],
  async *rows({ platform, principal }, filter) {
    const { db } = platform;
    const bounds = boundsOf(principal, filter);
    const soon = Date.now() + QUARTER_MS;
    const [from, to] = [
      Math.max(0, Date.parse(bounds.from ?? '1970')),
      Math.min(soon, bounds.to ? Date.parse(bounds.to) : soon),
    ];
    const scope = bounds.teamIds ? Prisma.sql`r."teamId" = ANY(${bounds.teamIds}::uuid[])` : Prisma.sql`TRUE`;
    await foldOversight(platform);

    // The rollups hold whole quarters of an hour. What is left at either end comes from the items themselves.
    const start = Math.min(to, bucketOf(from + QUARTER_MS - 1, GRAINS[0]));
    const end = Math.max(start, bucketOf(to, GRAINS[0]));
    const closed = (since: number, until: number): Prisma.Sql =>
      Prisma.sql`r."closedAt" >= ${new Date(since)} AND r."closedAt" < ${new Date(until)}`;
    const spans = [{ from: start, to: end }];
    const [edges, summed, binned] = await Promise.all([
      voteFacts(db, Prisma.sql`${scope} AND (${closed(from, start)} OR ${closed(end, to)})`),
      sum(platform, VOTES, { spans, scope, by: ['personId'], measures: MEASURES }),
      sum(platform, DURATIONS, {
        spans,
        scope: Prisma.sql`${scope} AND r."personId" <> ''`,
        by: ['personId', 'bin'],
        measures: DURATIONS.measures,
      }),
    ]);
    const [votes, times] = [
      [...summed, ...edges],
      [...binned, ...timesOf(edges)],
    ];
    if (votes.length === 0) return;
    const [votesOf, timesBy] = [
      groupBy(votes, ({ personId }) => personId),
      groupBy(times, ({ personId }) => personId),
    ];
    const people = [...(await principalNames(db, [...votesOf.keys()]))].sort(([, a], [, b]) =>
      a.localeCompare(b),
    );
    yield [
      rowOf('Everyone', votes, times),
      ...people.map(([id, name]) => rowOf(name, votesOf.get(id) ?? [], timesBy.get(id))),
    ];
  },
};
