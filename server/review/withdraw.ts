import type { Tx } from '../platform/transaction';
import { closeReview, recordBySystem } from './close';
import { isOpen, lockReview } from './lock';

/** Takes items out of their queues because their run was cancelled or has ended. */
export async function withdrawReviews(tx: Tx, reviewIds: string[]): Promise<void> {
  for (const id of reviewIds) {
    const locked = await lockReview(tx, id);
    if (!isOpen(locked.review)) continue;
    const { runId } = await closeReview(tx, locked, { state: 'withdrawn' });
    await recordBySystem(tx, id, { type: 'review.withdrawn', runId: runId ?? undefined });
  }
}
