import { notFound } from '../domain/errors';
import type { Review } from '../platform/generated/client';
import type { Tx } from '../platform/transaction';

export interface Locked {
  review: Review;
  /** The wait that a decision ends. A seed has none. */
  wait: { id: string; runId: string; stepId: string | null } | null;
  /** The database's clock, read under the lock. */
  now: Date;
}

export const reviewStream = (id: string): string => `review:${id}`;

export const isOpen = ({ state }: Pick<Review, 'state'>): boolean => state === 'open' || state === 'held';

/** Locks an item, after its run as every writer does. A seed and the item under it share that run's lock. */
export async function lockReview(tx: Tx, id: string): Promise<Locked> {
  const [wait = null] = await tx.db.$queryRaw<NonNullable<Locked['wait']>[]>`
    SELECT w.id, w."runId", w."stepId"
    FROM "Review" r JOIN "Wait" w ON w."reviewId" = coalesce(r."coversId", r.id) JOIN "Run" run ON run.id = w."runId"
    WHERE r.id = ${id}::uuid FOR NO KEY UPDATE OF run`;
  // The clock is read outside the query that locks, and so after any wait for the lock.
  const [row] = await tx.db.$queryRaw<(Review & { now: Date })[]>`
    WITH locked AS MATERIALIZED (SELECT * FROM "Review" WHERE id = ${id}::uuid FOR NO KEY UPDATE)
    SELECT *, clock_timestamp() AS now FROM locked`;
  if (!row) throw notFound('item');
  const { now, ...review } = row;
  return { review, wait: review.coversId ? null : wait, now };
}

/** The run that an item is about. A seed has none. */
export async function runIdOf(
  tx: Tx,
  { review, wait }: Pick<Locked, 'review' | 'wait'>,
): Promise<string | null> {
  if (review.kind !== 'referral') return wait?.runId ?? review.runId;
  return (await tx.db.run.findUnique({ where: { referralId: review.id }, select: { id: true } }))?.id ?? null;
}
