import { DateTime } from 'luxon';
import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { Refusal } from '../../domain/errors';
import { plainText } from '../../domain/json';
import { calendarSchema } from '../../domain/queue';
import { can } from '../../domain/roles';
import { Prisma } from '../../platform/generated/client';
import { given } from '../cursor';
import { inScope, oversightSql } from '../eligibility';
import { currentQueues } from '../queues/configuration';
import { listQueues } from '../queues/manage';
import { strandedItems } from '../queues/unstaffed';
import { listReviewers, reviewerSchema } from '../reviewers';
import { loadStaff } from '../staff';
import { proportion, proportionSchema } from './proportion';
import {
  countClosed,
  countDays,
  countOpen,
  countVotes,
  type Grouped,
  type OpenCounts,
  type VoteCounts,
} from './queries';

const DEFAULT_DAYS = 30;
const MAX_DAYS = 366;

export const figuresQuerySchema = z.object({
  /** The first and the last day, both included. By default, the last 30. */
  from: z.iso.date().optional(),
  to: z.iso.date().optional(),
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

function commonOf(
  votes: Partial<VoteCounts> = {},
  open: Partial<OpenCounts> = {},
): z.infer<typeof commonSchema> {
  const {
    decisions = 0,
    judged = 0,
    approved = 0,
    edited = 0,
    rejected = 0,
    challenged = 0,
    onTime = 0,
  } = votes;
  const {
    pairs = 0,
    agreed = 0,
    faulty = 0,
    caught = 0,
    sound = 0,
    passed = 0,
    medianReviewMs = null,
  } = votes;
  return {
    ...{
      backlog: open.backlog ?? 0,
      overdue: open.overdue ?? 0,
      oldestOpenedAt: open.oldest?.toISOString() ?? null,
    },
    ...{
      decisions,
      medianReviewMs,
      sla: proportion(onTime, decisions),
      agreement: proportion(agreed, pairs),
    },
    ...{
      approve: proportion(approved, judged),
      edit: proportion(edited, judged),
      reject: proportion(rejected, judged),
    },
    ...{
      challenge: proportion(challenged, judged),
      seedCatch: proportion(caught, faulty),
      seedPass: proportion(passed, sound),
    },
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
  const population = {
    scope,
    from: first.toJSDate(),
    to: first.plus({ days: count }).startOf('day').toJSDate(),
  };
  const dayStarts = Array.from({ length: count }, (_, index) => first.plus({ days: index }).startOf('day'));
  const [votes, closed, open, days, listed, people, staff] = await Promise.all([
    countVotes(db, population),
    countClosed(db, population),
    countOpen(db, scope),
    countDays(
      db,
      population,
      dayStarts.map((day) => day.toJSDate()),
    ),
    listQueues(caller),
    listReviewers(caller),
    loadStaff(db),
  ]);
  const wanted = (key: string): boolean => key === (query.queueKey ?? key);
  const stranded = (await strandedItems(db, queues, staff)).filter(
    (group) =>
      wanted(group.queueKey) && (can(principal, 'runs.read_all') || inScope(principal, queues, group)),
  );

  const figuresOf = (queueKey: string | null, personId: string | null): z.infer<typeof commonSchema> => {
    const is = (row: Grouped): boolean => row.queueKey === queueKey && row.personId === personId;
    return commonOf(votes.find(is), open.find(is));
  };
  const queueFigures = (key: string | null): z.infer<typeof queueFiguresSchema> => {
    const ended = closed.find((row) => row.queueKey === key);
    return {
      ...figuresOf(key, null),
      ...{
        sla: proportion(ended?.onTime ?? 0, ended?.closed ?? 0),
        expired: ended?.expired ?? 0,
        medianWaitMs: ended?.medianWaitMs ?? null,
      },
      unstaffed: stranded
        .filter((group) => group.queueKey === (key ?? group.queueKey))
        .reduce((sum, group) => sum + group.count, 0),
    };
  };
  // People of other teams, and people who have left, still answer for what they decided here.
  const others = votes.flatMap(({ personId }) =>
    personId && !people.some(({ id }) => id === personId) ? personId : [],
  );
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
    range: { from: population.from.toISOString(), to: population.to.toISOString() },
    total: queueFigures(null),
    queues: listed
      .filter(({ key }) => wanted(key))
      .map(({ key, name, seedRate, staff }) => ({ key, name, seedRate, staff, ...queueFigures(key) })),
    reviewers: everyone.map((person) => ({ ...person, ...figuresOf(null, person.id) })),
    days: dayStarts.map((start, index) => {
      const { onTime = 0, late = 0, expired = 0 } = days.find((row) => row.day === index + 1) ?? {};
      return { day: start.toISODate() ?? '', onTime, late, expired };
    }),
  };
}
