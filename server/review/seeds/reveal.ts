import { z } from 'zod';
import type { Recorded } from '../../access/command';
import { faultSchema, type Outcome } from '../../domain/review';
import { readPayload } from '../../evidence/payloads';
import type { Db } from '../../platform/database';
import type { Review } from '../../platform/generated/client';
import type { Keys } from '../../platform/crypto/keys';
import { closeReview } from '../close';
import { lockReview, reviewStream } from '../lock';
import { scoreSeed } from '../oversight/score';
import { present } from '../present';
import { wordsSchema } from '../thread';
import type { Work } from '../work';

export const revealSchema = z.object({
  /** Null for a sound seed. */
  fault: faultSchema.nullable(),
  explanation: z.string(),
  /** Whether the reviewer got it right. Null when it was withdrawn, or decided by its own author. */
  correct: z.boolean().nullable(),
});
export type Reveal = z.infer<typeof revealSchema>;

/** The truth about a seed that is no longer open; null for every other item. */
export async function revealOf(
  db: Db,
  keys: Keys,
  review: Pick<Review, 'id' | 'coversId' | 'closedAt'>,
): Promise<Reveal | null> {
  if (!review.coversId || !review.closedAt) return null;
  const { fault, correct, explanationId } = await db.seed.findUniqueOrThrow({
    where: { reviewId: review.id },
  });
  const explanation = (await readPayload(db, keys, explanationId, wordsSchema))?.text ?? '';
  return { fault: faultSchema.nullable().parse(fault), correct, explanation };
}

/** Ends a seed at its first vote, scores the reviewer, and gives the real item its place back. */
export async function settleSeed(
  { tx, review, member, queues }: Work,
  coversId: string,
  ending: { outcome: Outcome; reasonCode?: string; noteId?: string },
): Promise<{ seed: Reveal | null; event: Recorded }> {
  const { fault, seedCaseId } = await tx.db.seed.findUniqueOrThrow({ where: { reviewId: review.id } });
  const written = seedCaseId ? await tx.db.seedCase.findUnique({ where: { id: seedCaseId } }) : null;
  const faulty = fault !== null;
  // Anything but a plain approval is a challenge. An author knows their own case, so it proves nothing.
  const correct = written?.authorId === member.id ? null : faulty === (ending.outcome !== 'approved');

  const closed = await closeReview(tx, { review, wait: null }, { state: 'decided', ...ending });
  await tx.db.seed.update({ where: { reviewId: review.id }, data: { correct } });
  const event = await tx.record(reviewStream(review.id), {
    type: 'review.seed_decided',
    data: { outcome: ending.outcome, fault, correct },
  });
  if (correct !== null) await scoreSeed(tx, queues, { seed: review, personId: member.id, faulty, correct });
  await present(tx, queues, (await lockReview(tx, coversId)).review);
  return { seed: await revealOf(tx.db, tx.platform.keys, closed), event };
}
