import { notFound } from '../domain/errors';
import type { Review } from '../platform/generated/client';
import { lockRun } from '../platform/run-inbox';
import { databaseNow, type Tx } from '../platform/transaction';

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
  const row = await tx.db.review.findUnique({ where: { id }, select: { coversId: true } });
  if (!row) throw notFound('item');
  const wait = await tx.db.wait.findUnique({ where: { reviewId: row.coversId ?? id } });
  if (wait) await lockRun(tx, wait.runId);
  await tx.db.$executeRaw`SELECT 1 FROM "Review" WHERE id = ${id}::uuid FOR NO KEY UPDATE`;
  const review = await tx.db.review.findUniqueOrThrow({ where: { id } });
  return { review, wait: row.coversId ? null : wait, now: await databaseNow(tx.db) };
}

/** The run that an item is about. A seed has none. */
export async function runIdOf(
  tx: Tx,
  { review, wait }: Pick<Locked, 'review' | 'wait'>,
): Promise<string | null> {
  if (review.kind !== 'referral') return wait?.runId ?? review.runId;
  return (await tx.db.run.findUnique({ where: { referralId: review.id }, select: { id: true } }))?.id ?? null;
}
