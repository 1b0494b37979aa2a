import type { Db } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';

/** The items that figures are drawn from: those in `scope` that closed from `from` up to `to`. */
export interface Population {
  scope: Prisma.Sql;
  from: Date;
  to: Date;
}

/** A row is for one queue, for one person, or, with neither, for the whole. */
export interface Grouped {
  queueKey: string | null;
  personId: string | null;
}

export interface VoteCounts extends Grouped {
  decisions: number;
  judged: number;
  approved: number;
  edited: number;
  rejected: number;
  challenged: number;
  onTime: number;
  medianReviewMs: number | null;
  pairs: number;
  agreed: number;
  faulty: number;
  caught: number;
  sound: number;
  passed: number;
}

/** Votes on closed items only, so that no figure tells of a first vote or of an open seed. */
export function countVotes(db: Db, { scope, from, to }: Population): Promise<VoteCounts[]> {
  return db.$queryRaw`
    WITH votes AS (
      SELECT r."queueKey", v."personId", v.action, v."tookMs", v.at <= r."dueAt" AS "onTime", s.fault, s.correct,
        r."coversId" IS NULL AS real, r."coversId" IS NULL AND r.kind IN ('approval', 'widen', 'sample') AS judged,
        EXISTS (SELECT 1 FROM "ReviewComment" c WHERE c."reviewId" = r.id AND c."authorId" = v."personId" AND c.kind = 'question') AS asked,
        -- A vote that follows an approval or an edit is a second opinion on it. It agrees by approving.
        CASE WHEN v.action IN ('approve', 'edit', 'reject') AND lag(v.action) OVER item IN ('approve', 'edit')
          THEN v.action = 'approve' END AS agrees,
        CASE WHEN v.action IN ('approve', 'edit') AND lead(v.action) OVER item IN ('approve', 'edit', 'reject')
          THEN lead(v.action) OVER item = 'approve' END AS "agreedWith"
      FROM "Review" r JOIN "Vote" v ON v."reviewId" = r.id LEFT JOIN "Seed" s ON s."reviewId" = r.id
      WHERE r."closedAt" >= ${from} AND r."closedAt" < ${to} AND ${scope}
      WINDOW item AS (PARTITION BY r.id ORDER BY v.id))
    SELECT "queueKey", "personId",
      count(*) FILTER (WHERE real)::int AS decisions,
      count(*) FILTER (WHERE judged)::int AS judged,
      count(*) FILTER (WHERE judged AND action = 'approve')::int AS approved,
      count(*) FILTER (WHERE judged AND action = 'edit')::int AS edited,
      count(*) FILTER (WHERE judged AND action = 'reject')::int AS rejected,
      count(*) FILTER (WHERE judged AND (asked OR action IN ('reject', 'escalate')))::int AS challenged,
      count(*) FILTER (WHERE real AND "onTime")::int AS "onTime",
      percentile_cont(0.5) WITHIN GROUP (ORDER BY "tookMs") FILTER (WHERE real) AS "medianReviewMs",
      -- A pair counts once for its queue, and once for each of its two people.
      (count(agrees) + CASE WHEN GROUPING("personId") = 0 THEN count("agreedWith") ELSE 0 END)::int AS pairs,
      (count(*) FILTER (WHERE agrees)
        + CASE WHEN GROUPING("personId") = 0 THEN count(*) FILTER (WHERE "agreedWith") ELSE 0 END)::int AS agreed,
      count(correct) FILTER (WHERE fault IS NOT NULL)::int AS faulty,
      count(*) FILTER (WHERE fault IS NOT NULL AND correct)::int AS caught,
      count(correct) FILTER (WHERE fault IS NULL)::int AS sound,
      count(*) FILTER (WHERE fault IS NULL AND correct)::int AS passed
    FROM votes GROUP BY GROUPING SETS (("queueKey"), ("personId"), ())`;
}

export interface ClosedCounts {
  queueKey: string | null;
  closed: number;
  onTime: number;
  expired: number;
  medianWaitMs: number | null;
}

/** Seeds stay out, and so do items that their runs withdrew. */
const settledIn = ({ scope, from, to }: Population): Prisma.Sql => Prisma.sql`
  r."closedAt" >= ${from} AND r."closedAt" < ${to} AND r."coversId" IS NULL AND r.state <> 'withdrawn' AND ${scope}`;

export function countClosed(db: Db, population: Population): Promise<ClosedCounts[]> {
  return db.$queryRaw`
    SELECT "queueKey", count(*)::int AS closed,
      count(*) FILTER (WHERE state = 'decided' AND "closedAt" <= "dueAt")::int AS "onTime",
      count(*) FILTER (WHERE state = 'expired')::int AS expired,
      percentile_cont(0.5) WITHIN GROUP (ORDER BY (extract(epoch FROM "closedAt" - "openedAt") * 1000)::float8) AS "medianWaitMs"
    FROM "Review" r WHERE ${settledIn(population)} GROUP BY GROUPING SETS (("queueKey"), ())`;
}

export interface DayCounts {
  /** Counted from 1. */
  day: number;
  onTime: number;
  late: number;
  expired: number;
}

export function countDays(db: Db, population: Population, dayStarts: Date[]): Promise<DayCounts[]> {
  return db.$queryRaw`
    SELECT width_bucket("closedAt", ${dayStarts.map((start) => start.toISOString())}::text[]::timestamptz[]) AS day,
      count(*) FILTER (WHERE state = 'decided' AND "closedAt" <= "dueAt")::int AS "onTime",
      count(*) FILTER (WHERE state = 'decided' AND "closedAt" > "dueAt")::int AS late,
      count(*) FILTER (WHERE state = 'expired')::int AS expired
    FROM "Review" r WHERE ${settledIn(population)} GROUP BY 1`;
}

export interface OpenCounts extends Grouped {
  backlog: number;
  overdue: number;
  oldest: Date | null;
}

/** Each listed item is a real one or stands in for one, so this equals the number of real items. */
export function countOpen(db: Db, scope: Prisma.Sql): Promise<OpenCounts[]> {
  return db.$queryRaw`
    SELECT "queueKey", "personId", count(*)::int AS backlog, count(*) FILTER (WHERE "dueAt" < now())::int AS overdue,
      min("openedAt") AS oldest
    FROM (SELECT *, CASE WHEN "leaseUntil" > now() THEN "holderId" END AS "personId"
      FROM "Review" r WHERE "closedAt" IS NULL AND state = 'open' AND ${scope}) listed
    GROUP BY GROUPING SETS (("queueKey"), ("personId"), ())
    HAVING GROUPING("personId") = 1 OR "personId" IS NOT NULL`;
}
