import type { Db } from '../../platform/database';
import type { Prisma } from '../../platform/generated/client';

/** A row is for one queue, for one person, or, with neither, for the whole. */
export interface OpenCounts {
  queueKey: string | null;
  personId: string | null;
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
