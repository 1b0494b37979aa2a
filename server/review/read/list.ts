import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { plainText } from '../../domain/json';
import { prioritySchema, reviewKindSchema } from '../../domain/review';
import { Prisma } from '../../platform/generated/client';
import { cursorSql, given, pageSchema, paged } from '../cursor';
import { describeRow, rowSchema } from './describe';
import { listedSql, workableSql } from '../people/eligibility';
import { currentQueues } from '../queues/configuration';
import { readSnapshots } from '../snapshot';
import { memberOf } from '../people/staff';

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
