import type { Recorded } from '../access/command';
import type { PayloadRef } from '../domain/event';
import type { Action } from '../domain/review';
import { NO_LEASE } from './close';
import { reviewStream } from './lock';
import { relatedTo } from './related/related';
import { storeFor, type Snapshot } from './snapshot';
import { readThread } from './thread';
import type { Work } from './work';

export interface Ballot {
  action: Action | 'escalate' | 'ask';
  code?: string;
  note?: PayloadRef;
  /** What the reviewer had before them, which for an edit is the revision that they replaced. */
  seen: { snapshot: Snapshot; revision: number };
  /** False when an edit moved the item out of the editor's reach, so that it is no approval. */
  counts?: boolean;
}

/** Records one person's say, with what they were shown and how long they took. The event holds their roles. */
export async function castVote(
  work: Work,
  { action, code, note, seen, counts = true }: Ballot,
): Promise<Recorded> {
  const { tx, review, member, queues } = work;
  const { keys } = tx.platform;
  const claimedAt = review.holderId === member.id ? review.claimedAt : null;
  const tookMs = claimedAt && Math.min(2 ** 31 - 1, Math.max(0, tx.now.getTime() - claimedAt.getTime()));
  const related = await relatedTo(tx.db, keys, { viewer: member, queues, review, snapshot: seen.snapshot });
  const shown = await storeFor(tx, review, {
    ...seen.snapshot,
    // Their arguments are other cases' content, and a copy here would outlive its erasure.
    related: related.map(({ input, ...entry }) => entry),
    thread: await readThread(tx.db, keys, review.id),
  });
  // A vote that does not count is filed under no revision, where it still shows in the figures.
  const revision = counts ? review.revision : -review.revision;
  await tx.db.vote.create({
    data: {
      reviewId: review.id,
      personId: member.id,
      needsSecond: member.needsSecond,
      at: tx.now,
      reasonCode: code,
      revision,
      action,
      tookMs,
    },
  });
  await tx.db.review.update({
    where: { id: review.id },
    data: { ...NO_LEASE, passedIds: { push: member.id } },
  });
  return tx.record(reviewStream(review.id), {
    type: 'review.voted',
    data: { action, code: code ?? null, revision: seen.revision, tookMs },
    payloads: { shown, ...(note && { note }) },
  });
}
