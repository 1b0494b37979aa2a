import { DateTime } from 'luxon';
import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { Refusal } from '../../domain/errors';
import { groupBy } from '../../domain/group-by';
import { reportDaySchema } from '../../domain/instant';
import { plainText } from '../../domain/json';
import { calendarSchema } from '../../domain/queue';
import { can } from '../../domain/roles';
import { Prisma } from '../../platform/generated/client';
import { given } from '../../review/cursor';
import { inScope, oversightSql } from '../../review/people/eligibility';
import { currentQueues } from '../../review/queues/configuration';
import { listQueues } from '../../review/queues/manage';
import { strandedItems } from '../../review/queues/unstaffed';
import { listReviewers, reviewerSchema } from '../../review/people/reviewers';
import { loadStaff } from '../../review/people/staff';
import { proportion, proportionSchema } from '../../review/oversight/proportion';
import { sum } from '../rollups';
import { foldOversight } from './fold';
import { medianOf, type Bin } from './median';
import { countOpen, type OpenCounts } from './open';
import { CLOSURES, DURATIONS, VOTES, type VoteCounts } from './rollups';

const DEFAULT_DAYS = 30;
const MAX_DAYS = 366;

export const figuresQuerySchema = z.object({
  /** The first and the last day, both included. By default, the last 30. */
  from: reportDaySchema.optional(),
  to: reportDaySchema.optional(),
  zone: calendarSchema.shape.zone.default('UTC'),
  queueKey: plainText(64).optional(),
});

const commonSchema = z.object({
  /** Open now, whatever the range. For a reviewer, what they hold. */
  backlog: z.int(),
  overdue: z.int(),
  oldestOpenedAt: z.string().nullable(),
  /** Votes on real items. */
  decisions: z.int(),
  sla: proportionSchema,
  medianReviewMs: z.number().nullable(),
  approve: proportionSchema,
  edit: proportionSchema,
  reject: proportionSchema,
  /** Rejected, escalated or asked about. */
  challenge: proportionSchema,
  agreement: proportionSchema,
  /** Faulty seeds that were challenged, and sound seeds that were approved. */
  seedCatch: proportionSchema,
  seedPass: proportionSchema,
});
const queueFiguresSchema = commonSchema.extend({
  expired: z.int(),
  medianWaitMs: z.number().nullable(),
  /** Open items that nobody is able to settle. */
  unstaffed: z.int(),
});

export const figuresSchema = z.object({
  /** Half-open instants, as `oversight.decisions` takes them. */
  range: z.object({ from: z.string(), to: z.string() }),
  total: queueFiguresSchema,
  queues: z.array(
    queueFiguresSchema.extend({ key: z.string(), name: z.string(), seedRate: z.number(), staff: z.int() }),
  ),
  reviewers: z.array(z.object({ ...commonSchema.shape, ...reviewerSchema.shape })),
  days: z.array(z.object({ day: z.string(), onTime: z.int(), late: z.int(), expired: z.int() })),
});
export type Figures = z.infer<typeof figuresSchema>;

const totalOf = <Measure extends string>(rows: Record<Measure, number>[], ...measures: Measure[]): number =>
  rows.reduce((all, row) => measures.reduce((part, measure) => part + row[measure], all), 0);

function commonOf(
  votes: VoteCounts[] = [],
  times: Bin[] = [],
  open: Partial<OpenCounts> = {},
): z.infer<typeof commonSchema> {
  const rate = (part: keyof VoteCounts, whole: keyof VoteCounts): z.infer<typeof proportionSchema> =>
    proportion(totalOf(votes, part), totalOf(votes, whole));
  return {
    backlog: open.backlog ?? 0,
    overdue: open.overdue ?? 0,
    oldestOpenedAt: open.oldest?.toISOString() ?? null,
    decisions: totalOf(votes, 'decisions'),
    medianReviewMs: medianOf(times),
    sla: rate('onTime', 'decisions'),
    agreement: rate('agreed', 'pairs'),
    approve: rate('approved', 'judged'),
    edit: rate('edited', 'judged'),
    reject: rate('rejected', 'judged'),
    challenge: rate('challenged', 'judged'),
    seedCatch: rate('caught', 'faulty'),
    seedPass: rate('passed', 'sound'),
  };
}

function daysOf({ from, to, zone }: z.infer<typeof figuresQuerySchema>): { first: DateTime; count: number } {
  const last = (to ? DateTime.fromISO(to, { zone }) : DateTime.now().setZone(zone)).startOf('day');
  const first = from ? DateTime.fromISO(from, { zone }) : last.minus({ days: DEFAULT_DAYS - 1 });
  const count = Math.round(last.diff(first, 'days').days) + 1;
  if (!(count >= 1 && count <= MAX_DAYS))
    throw new Refusal('invalid', `The range must run forwards, and cover ${MAX_DAYS} days at most.`);
  return { first, count };
}

/** The oversight dashboard, for the queues that the caller oversees. */
export async function oversightFigures(
  caller: Caller,
  query: z.infer<typeof figuresQuerySchema>,
): Promise<Figures> {
  demand(caller, 'reviews.oversee');
  const { platform, principal } = caller;
  const { db } = platform;
  const queues = await currentQueues(platform);
  const { first, count } = daysOf(query);
  const scope = Prisma.sql`${oversightSql(principal, queues)} AND ${given(query.queueKey, (key) => Prisma.sql`r."queueKey" = ${key}`)}`;
  const startOf = (day: number): DateTime => first.plus({ days: day }).startOf('day');
  const dayStarts = Array.from({ length: count + 1 }, (_, day) => startOf(day));
  const daySpans = dayStarts.slice(1).map((end, day) => ({ from: Number(dayStarts[day]), to: Number(end) }));
  const range = { from: Number(first), to: Number(startOf(count)) };
  const whole = { spans: [range], scope };

  await foldOversight(platform);
  const [votes, durations, closed, days, open, listed, people, staff] = await Promise.all([
    sum(platform, VOTES, { ...whole, by: ['queueKey', 'personId'], measures: VOTES.measures }),
    sum(platform, DURATIONS, { ...whole, by: ['queueKey', 'personId', 'bin'], measures: DURATIONS.measures }),
    sum(platform, CLOSURES, { ...whole, by: ['queueKey'], measures: CLOSURES.measures }),
    sum(platform, CLOSURES, { spans: daySpans, scope, by: [], measures: CLOSURES.measures }),
    countOpen(db, scope),
    listQueues(caller),
    listReviewers(caller),
    loadStaff(db),
  ]);
  const wanted = (key: string): boolean => key === (query.queueKey ?? key);
  const stranded = (await strandedItems(db, queues, staff)).filter(
    (group) =>
      wanted(group.queueKey) && (can(principal, 'runs.read_all') || inScope(principal, queues, group)),
  );

  const [times, waits] = [durations.filter((row) => row.personId), durations.filter((row) => !row.personId)];
  const openFor = (queueKey: string | null, personId: string | null): OpenCounts | undefined =>
    open.find((row) => row.queueKey === queueKey && row.personId === personId);
  const [votesBy, timesBy] = [
    groupBy(votes, ({ personId }) => personId),
    groupBy(times, ({ personId }) => personId),
  ];
  function personFigures(id: string): z.infer<typeof commonSchema> {
    const own = votesBy.get(id) ?? [];
    return {
      ...commonOf(own, timesBy.get(id), openFor(null, id)),
      // A pair counts once for its queue, and once for each of its two people.
      agreement: proportion(totalOf(own, 'agreed', 'upheld'), totalOf(own, 'pairs', 'seconded')),
    };
  }
  const queueFigures = (key: string | null): z.infer<typeof queueFiguresSchema> => {
    const inIt = <Row extends { queueKey: string }>(rows: Row[]): Row[] =>
      rows.filter(({ queueKey }) => queueKey === (key ?? queueKey));
    const ended = inIt(closed);
    return {
      ...commonOf(inIt(votes), inIt(times), openFor(key, null)),
      sla: proportion(totalOf(ended, 'onTime'), totalOf(ended, ...CLOSURES.measures)),
      expired: totalOf(ended, 'expired'),
      medianWaitMs: medianOf(inIt(waits)),
      unstaffed: totalOf(inIt(stranded), 'count'),
    };
  };
  // People of other teams, and people who have left, still answer for what they decided here.
  const others = [...votesBy.keys()].filter((personId) => !people.some(({ id }) => id === personId));
  const unlisted = {
    roles: [],
    teamIds: [],
    skills: [],
    awayUntil: null,
    needsSecond: false,
    flag: null,
    flaggedAt: null,
  };
  const everyone = [
    ...people,
    ...[...(await principalNames(db, others))].map(([id, name]) => ({ id, name, ...unlisted })),
  ];

  return {
    range: { from: new Date(range.from).toISOString(), to: new Date(range.to).toISOString() },
    total: queueFigures(null),
    queues: listed
      .filter(({ key }) => wanted(key))
      .map(({ key, name, seedRate, staff }) => ({ key, name, seedRate, staff, ...queueFigures(key) })),
    reviewers: everyone.map((person) => ({ ...person, ...personFigures(person.id) })),
    days: dayStarts.slice(0, -1).map((start, index) => {
      const { onTime = 0, late = 0, expired = 0 } = days.find((row) => row.span === index) ?? {};
      return { day: start.toISODate() ?? '', onTime, late, expired };
    }),
  };
}
