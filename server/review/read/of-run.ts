import { z } from 'zod';
import { principalNames } from '../../access/principals';
import { mayReadContent } from '../../access/visibility';
import type { Principal } from '../../domain/principal';
import { outcomeSchema, reasonCodeSchema, reviewKindSchema, reviewStateSchema } from '../../domain/review';
import { readPayload } from '../../evidence/payloads';
import type { Db } from '../../platform/database';
import type { Review } from '../../platform/generated/client';
import type { Keys } from '../../platform/crypto/keys';
import { ownerOf } from '../people/eligibility';
import { isOpen } from '../lock';
import { queueOf, readQueues } from '../queues/configuration';
import { loadStaff, staffingProblem } from '../people/staff';
import { commentSchema, readThread, wordsSchema } from '../thread';

export const runReviewSchema = z.object({
  id: z.string(),
  kind: reviewKindSchema,
  stepId: z.string().nullable(),
  state: reviewStateSchema,
  queueName: z.string(),
  dueAt: z.string(),
  /** False while it is open and nobody is able to review it; `staffingProblem` then says why. */
  reviewable: z.boolean(),
  staffingProblem: z.string().nullable(),
  outcome: outcomeSchema.nullable(),
  reason: reasonCodeSchema.nullable(),
  decidedBy: z.array(z.string()),
  decidedAt: z.string().nullable(),
  /** The decider's note, or the answer to a referral. */
  note: z.string().nullable(),
  /** Reviewers' questions and the requester's replies. `reviews.reply` answers while `awaitingReply`. */
  thread: z.array(commentSchema),
  awaitingReply: z.boolean(),
});
export type RunReview = z.infer<typeof runReviewSchema>;

/** The id under which an item stands in the queue for this viewer: a seed's, while one covers it. */
async function listedId(db: Db, review: Review, viewer: Principal): Promise<string> {
  if (review.state !== 'held' || review.ownerId === ownerOf(viewer)) return review.id;
  return (await db.review.findFirst({ where: { coversId: review.id, state: 'open' } }))?.id ?? review.id;
}

/** A run's reviews, oldest first, for someone who may see the run. */
export async function reviewsOfRun(
  db: Db,
  keys: Keys,
  runId: string,
  viewer: Principal,
): Promise<RunReview[]> {
  const run = await db.run.findUniqueOrThrow({
    where: { id: runId },
    select: { principalId: true, referralId: true, waits: { where: { reviewId: { not: null } } } },
  });
  const ids = [run.referralId, ...run.waits.map((wait) => wait.reviewId)].filter((id) => id !== null);
  const reviews = await db.review.findMany({
    where: { OR: [{ id: { in: ids } }, { runId }] },
    include: { votes: true },
    orderBy: { openedAt: 'asc' },
  });
  if (reviews.length === 0) return [];
  const queues = await readQueues(db);
  const staff = reviews.some(isOpen) ? await loadStaff(db) : [];
  const names = await principalNames(
    db,
    reviews.flatMap(({ votes }) => votes.map((vote) => vote.personId)),
  );
  const readsContent = mayReadContent(viewer, run);

  const described: RunReview[] = [];
  for (const review of reviews) {
    const problem = isOpen(review) ? staffingProblem(staff, queues, review) : null;
    const deciders =
      review.state === 'decided'
        ? review.votes.filter((vote) => vote.revision === review.revision && vote.action !== 'escalate')
        : [];
    const note =
      readsContent && review.noteId ? await readPayload(db, keys, review.noteId, wordsSchema) : null;
    described.push({
      id: await listedId(db, review, viewer),
      kind: review.kind,
      stepId: review.stepId ?? run.waits.find((wait) => wait.reviewId === review.id)?.stepId ?? null,
      state: review.state === 'held' ? 'open' : review.state,
      queueName: queueOf(queues, review.queueKey).body.name,
      dueAt: review.dueAt.toISOString(),
      reviewable: problem === null,
      staffingProblem: problem,
      outcome: outcomeSchema.nullable().parse(review.outcome),
      reason: reasonCodeSchema.nullable().parse(review.reasonCode),
      decidedBy: deciders
        .filter((vote) => review.outcome !== 'rejected' || vote.action === 'reject')
        .map((vote) => names.get(vote.personId) ?? ''),
      decidedAt: review.closedAt?.toISOString() ?? null,
      note: note?.text ?? null,
      thread: readsContent ? await readThread(db, keys, review.id, ['question', 'reply']) : [],
      awaitingReply: review.awaitingReply,
    });
  }
  return described;
}
