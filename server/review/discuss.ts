import { z } from 'zod';
import type { Caller } from '../access/caller';
import { command, type CommandTx, type Recorded } from '../access/command';
import { Refusal, notFound } from '../domain/errors';
import type { PayloadRef } from '../domain/event';
import { noteSchema } from '../domain/review';
import type { Review } from '../platform/generated/client';
import { announce, tellRequester } from './announce';
import type { Verdict } from './decide';
import { ownerOf } from './people/eligibility';
import { lockReview, reviewStream, runIdOf } from './lock';
import { readQueues } from './queues/configuration';
import { settleSeed } from './seeds/reveal';
import { readSnapshot, storeFor } from './snapshot';
import type { CommentKind } from './thread';
import { castVote } from './vote';
import { demandOpen, demandTurn, workOn, type Work } from './work';

export const remarkSchema = z.object({ id: z.uuid(), text: noteSchema });
export type Remark = z.infer<typeof remarkSchema>;

const MAX_COMMENTS = 200;

export async function addComment(
  tx: CommandTx,
  review: Review,
  { kind, authorId, text }: { kind: CommentKind; authorId: string; text: string },
): Promise<{ event: Recorded; words: PayloadRef }> {
  if ((await tx.db.reviewComment.count({ where: { reviewId: review.id } })) >= MAX_COMMENTS) {
    throw new Refusal('too_large', `An item holds ${MAX_COMMENTS} comments at most.`);
  }
  const words = await storeFor(tx, review, { text });
  await tx.db.reviewComment.create({
    data: { reviewId: review.id, authorId, kind, payloadId: words.id, at: tx.now },
  });
  const event = await tx.record(reviewStream(review.id), {
    type: 'review.commented',
    data: { kind },
    payloads: { words },
  });
  return { event, words };
}

/** A remark for other reviewers. The requester does not see it on their run. */
export function comment(caller: Caller, { id, text }: Remark): Promise<{ id: string }> {
  return workOn(caller, id, async ({ tx, review, member }) => {
    const { event } = await addComment(tx, review, { kind: 'comment', authorId: member.id, text });
    return { result: { id }, event };
  });
}

/** Records a question or an escalation as the person's vote. On a seed, that is a challenge and ends it. */
export async function challenge(
  work: Work,
  action: 'ask' | 'escalate',
  note: PayloadRef,
): Promise<{ result: Verdict; event: Recorded }> {
  const { tx, review } = work;
  const seen = { snapshot: await readSnapshot(tx.db, tx.platform.keys, review), revision: review.revision };
  const voted = await castVote(work, { action, note, seen });
  if (!review.coversId) return { result: { id: review.id, outcome: null, seed: null }, event: voted };
  const { seed, event } = await settleSeed(work, review.coversId, { outcome: 'challenged' });
  return { result: { id: review.id, outcome: 'challenged', seed }, event };
}

/** Puts a question to the requester. The item stays open, and its clock keeps running. */
export function ask(caller: Caller, { id, text }: Remark): Promise<Verdict> {
  return workOn(caller, id, async (work) => {
    const { tx, review, member } = work;
    demandTurn(work);
    const { event, words } = await addComment(tx, review, { kind: 'question', authorId: member.id, text });
    const runId = await runIdOf(tx, work);
    if (!runId) return challenge(work, 'ask', words);
    await tx.db.review.update({ where: { id }, data: { awaitingReply: true } });
    await tellRequester(
      tx,
      { ...review, runId },
      'question',
      'A reviewer has a question about your request.',
    );
    return { result: { id, outcome: null, seed: null }, event };
  });
}

/** The requester's answer to a reviewer's question. */
export function reply(caller: Caller, { id, text }: Remark): Promise<{ id: string }> {
  const { principal } = caller;
  return command(caller, 'self.manage', async (tx) => {
    const { review, now } = await lockReview(tx, id);
    const own =
      review.requesterId === principal.id ||
      (principal.kind === 'person' && review.ownerId === ownerOf(principal));
    if (!own || review.coversId) throw notFound('item');
    demandOpen(review, now);
    const questions = await tx.db.reviewComment.findMany({ where: { reviewId: id, kind: 'question' } });
    if (questions.length === 0)
      throw new Refusal('conflict', 'Nobody has asked a question about this request.');
    const { event } = await addComment(tx, review, { kind: 'reply', authorId: principal.id, text });
    await tx.db.review.update({ where: { id }, data: { awaitingReply: false } });
    await announce(
      tx,
      await readQueues(tx.db),
      review,
      'reply',
      questions.map((question) => question.authorId),
    );
    tx.hint('reviews');
    return { result: { id }, event };
  });
}
