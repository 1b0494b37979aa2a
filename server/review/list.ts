import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { principalNames } from '../access/principals';
import { plainText } from '../domain/json';
import { prioritySchema, reviewKindSchema } from '../domain/review';
import { Prisma } from '../platform/generated/client';
import { cursorSql, given, pageSchema, paged } from './cursor';
import { describeRow, rowSchema } from './describe';
import { listedSql, workableSql } from './eligibility';
import { currentQueues, queueOf } from './queues/configuration';
import { readSnapshots } from './snapshot';
import { memberOf } from './staff';

export const filterSchema = z.object({
  queueKey: plainText(64).optional(),
  kind: reviewKindSchema.optional(),
  priority: prioritySchema.optional(),
});

export const listSchema = z.object({
  ...filterSchema.shape,
  ...pageSchema.shape,
  /** What the caller can decide now, what they hold, or every open item in their queues. */
  view: z.enum(['workable', 'mine', 'all']).default('workable'),
});
export const listPageSchema = z.object({ items: z.array(rowSchema), nextCursor: z.string().nullable() });

export function filterSql({ queueKey, kind, priority }: z.infer<typeof filterSchema>): Prisma.Sql {
  return Prisma.sql`${given(queueKey, (key) => Prisma.sql`r."queueKey" = ${key}`)}
    AND ${given(kind, (name) => Prisma.sql`r.kind::text = ${name}`)}
    AND ${given(priority, (name) => Prisma.sql`r.priority = ${name}`)}`;
}

/** Open items, the soonest due first. */
export async function listReviews(
  caller: Caller,
  { view, cursor, limit, ...filter }: z.infer<typeof listSchema>,
): Promise<z.infer<typeof listPageSchema>> {
  demand(caller, 'reviews.decide');
  const { db, keys } = caller.platform;
  const [member, queues] = [await memberOf(db, caller.principal), await currentQueues(caller.platform)];
  const found = await db.$queryRaw<{ id: string; dueAt: Date }[]>`
    SELECT id, "dueAt" FROM "Review" r
    WHERE ${view === 'all' ? listedSql(member, queues) : workableSql(member, queues)} AND ${filterSql(filter)}
      ${view === 'mine' ? Prisma.sql`AND "holderId" = ${member.id}::uuid AND "leaseUntil" > now()` : Prisma.empty}
      AND ${given(cursor, (after) => Prisma.sql`("dueAt", id) > ${cursorSql(after)}`)}
    ORDER BY "dueAt", id LIMIT ${limit + 1}`;
  const { page, nextCursor } = paged(found, limit, (row) => row.dueAt);
  const reviews = await db.review.findMany({
    where: { id: { in: page.map((row) => row.id) } },
    orderBy: [{ dueAt: 'asc' }, { id: 'asc' }],
  });
  const snapshots = await readSnapshots(db, keys, reviews);
  const names = await principalNames(
    db,
    reviews.flatMap((review) => review.holderId ?? []),
  );
  const viewing = { member, queues, names, now: new Date() };
  return {
    items: reviews.map((review) => describeRow(viewing, review, snapshots.get(review.snapshotId))),
    nextCursor,
  };
}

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
