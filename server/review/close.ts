import { actorOf, type EventRef } from '../domain/event';
import { SYSTEM } from '../domain/principal';
import { reviewPath } from '../domain/review';
import { appendIn, type EventDraft } from '../evidence/append';
import { retractNotices } from '../notices/notify';
import type { Review } from '../platform/generated/client';
import type { Tx } from '../platform/transaction';
import { reviewStream, runIdOf, type Locked } from './lock';
import { armed } from './sla/schedule';

export const NO_LEASE = { holderId: null, leaseUntil: null, claimedAt: null };

/** Appends an event that no person caused to an item's stream. */
export async function recordBySystem(tx: Tx, reviewId: string, draft: EventDraft): Promise<EventRef> {
  const { stream, seq } = await appendIn(tx, reviewStream(reviewId), draft, actorOf(SYSTEM));
  return { stream, seq };
}

/** Erasing a run's content must also find what its reviewers saw and wrote. */
async function tiePayloads(tx: Tx, reviewId: string, runId: string): Promise<void> {
  await tx.db.$executeRaw`
    UPDATE "Payload" SET "runId" = ${runId}::uuid WHERE id = ANY(ARRAY(
      SELECT (value ->> 'id')::uuid FROM "Event", json_each(body -> 'payloads') WHERE stream = ${reviewStream(reviewId)}
      UNION SELECT "payloadId" FROM "FeedbackCase" WHERE "reviewId" = ${reviewId}::uuid))`;
}

type Ending = { state: 'decided' | 'expired' | 'withdrawn' } & Partial<
  Pick<Review, 'outcome' | 'reasonCode' | 'noteId'>
>;

/** Takes a locked item out of its queue, and only now ties it to its run. */
export async function closeReview(
  tx: Tx,
  locked: Pick<Locked, 'review' | 'wait'>,
  ending: Ending,
): Promise<Review> {
  const { review, wait } = locked;
  const runId = await runIdOf(tx, locked);
  if (runId) await tiePayloads(tx, review.id, runId);
  await retractNotices(tx, reviewPath(review.id));
  tx.hint('reviews');
  return tx.db.review.update({
    where: { id: review.id },
    data: {
      ...ending,
      ...NO_LEASE,
      ...armed([], 0),
      runId,
      stepId: wait?.stepId,
      closedAt: tx.now,
      awaitingReply: false,
    },
  });
}
