import { z } from 'zod';
import type { Db } from '../../platform/database';
import { DEAD_QUEUE, RUN_QUEUE } from '../../platform/jobs';
import type { Platform } from '../../platform/platform';
import { inScope, type Member } from '../../review/people/eligibility';
import { currentQueues, type Queues } from '../../review/queues/configuration';
import { loadStaff } from '../../review/people/staff';

export const jobsSchema = z.object({
  /** Runs that are due and that no worker has taken. */
  backlog: z.int(),
  longestWaitSeconds: z.number(),
  deadLetters: z.int(),
});

export async function readJobs(db: Db): Promise<z.infer<typeof jobsSchema>> {
  const [row] = await db.$queryRaw<[z.infer<typeof jobsSchema>]>`
    SELECT count(*)::int AS backlog, coalesce(extract(epoch FROM now() - min(start_after)), 0)::float8 AS "longestWaitSeconds",
      (SELECT count(*)::int FROM pgboss.job WHERE name = ${DEAD_QUEUE} AND state = 'created') AS "deadLetters"
    FROM pgboss.job WHERE name = ${RUN_QUEUE} AND state < 'active' AND start_after <= now()`;
  return row;
}

export const queueHealthSchema = z.object({
  key: z.string(),
  name: z.string(),
  open: z.int(),
  overdue: z.int(),
  oldestAt: z.string().nullable(),
  reviewers: z.int(),
});

/** The people who work a queue and are not away. Admins may work any, so they count only where nobody else does. */
export function reviewersOf(staff: Member[], queues: Queues, queueKey: string): number {
  const able = staff.filter(
    (member) => !member.awayUntil && inScope(member, queues, { queueKey, teamId: member.teamId }),
  );
  return able.filter(({ roles }) => !roles.includes('admin')).length || able.length;
}

/** A seed stands in for an item that is counted already, so these figures give none away. */
export async function readQueueHealth(platform: Platform): Promise<z.infer<typeof queueHealthSchema>[]> {
  const { db } = platform;
  const rows = await db.$queryRaw<{ key: string; open: number; overdue: number; oldestAt: Date }[]>`
    SELECT "queueKey" AS key, count(*)::int AS open, min("openedAt") AS "oldestAt",
      (count(*) FILTER (WHERE "dueAt" + "clockOffsetMs" * interval '1 millisecond' < now()))::int AS overdue
    FROM "Review" WHERE "closedAt" IS NULL AND "coversId" IS NULL GROUP BY 1`;
  const [queues, staff] = [await currentQueues(platform), await loadStaff(db)];
  return [...queues.values()].map(({ key, body: { name } }) => {
    const { open = 0, overdue = 0, oldestAt } = rows.find((row) => row.key === key) ?? {};
    const reviewers = reviewersOf(staff, queues, key);
    return { key, name, open, overdue, reviewers, oldestAt: oldestAt?.toISOString() ?? null };
  });
}
