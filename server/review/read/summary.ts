import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { listedSql, workableSql } from '../people/eligibility';
import { currentQueues, queueOf } from '../queues/configuration';
import { memberOf } from '../people/staff';

const countsSchema = z.object({ open: z.int(), workable: z.int(), overdue: z.int() });
export const summarySchema = countsSchema.extend({
  queues: z.array(countsSchema.extend({ key: z.string(), name: z.string() })),
  you: z.object({ skills: z.array(z.string()), awayUntil: z.string().nullable(), needsSecond: z.boolean() }),
});

/** How much waits in each of the caller's queues that has anything, and their own standing. */
export async function summarise(caller: Caller): Promise<z.infer<typeof summarySchema>> {
  demand(caller, 'reviews.decide');
  const { db } = caller.platform;
  const [member, queues] = [await memberOf(db, caller.principal), await currentQueues(caller.platform)];
  const rows = await db.$queryRaw<(z.infer<typeof countsSchema> & { key: string })[]>`
    SELECT "queueKey" AS key, count(*)::int AS open, count(*) FILTER (WHERE ${workableSql(member, queues)})::int AS workable,
      count(*) FILTER (WHERE "dueAt" < now())::int AS overdue
    FROM "Review" r WHERE ${listedSql(member, queues)} GROUP BY 1 ORDER BY 1`;
  const total = (name: keyof z.infer<typeof countsSchema>): number =>
    rows.reduce((sum, row) => sum + row[name], 0);
  return {
    open: total('open'),
    workable: total('workable'),
    overdue: total('overdue'),
    queues: rows.map((row) => ({ ...row, name: queueOf(queues, row.key).body.name })),
    you: {
      skills: member.skills,
      awayUntil: member.awayUntil?.toISOString() ?? null,
      needsSecond: member.needsSecond,
    },
  };
}
