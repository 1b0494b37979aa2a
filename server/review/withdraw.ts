import type { Tx } from '../platform/transaction';
import { tellRequester } from './announce';
import { closeReview, recordBySystem } from './close';
import { isOpen, lockReview } from './lock';

/** Takes away the seed that stands in for a locked item, if there is one. */
export async function withdrawSeedOver(tx: Tx, reviewId: string): Promise<void> {
  const seed = await tx.db.review.findFirst({ where: { coversId: reviewId, state: 'open' } });
  if (!seed) return;
  await closeReview(tx, { review: seed, wait: null }, { state: 'withdrawn' });
  await recordBySystem(tx, seed.id, { type: 'review.withdrawn' });
}

/** Takes items out of their queues because their run was cancelled or has ended. */
export async function withdrawReviews(tx: Tx, reviewIds: string[]): Promise<void> {
  for (const id of reviewIds) {
    const locked = await lockReview(tx, id);
    if (!isOpen(locked.review)) continue;
    await withdrawSeedOver(tx, id);
    const { runId } = await closeReview(tx, locked, { state: 'withdrawn' });
    await recordBySystem(tx, id, { type: 'review.withdrawn', runId: runId ?? undefined });
    if (!locked.wait) continue;
    const told = 'Your request no longer waits for a reviewer, because its run was stopped.';
    await tellRequester(tx, { ...locked.review, runId: locked.wait.runId }, 'outcome', told);
  }
}
