import { eventBodySchema } from '../../domain/event';
import type { Db } from '../../platform/database';
import type { Review, Vote } from '../../platform/generated/client';
import { reviewStream } from '../lock';

type Cast = Vote & { review: Review };

/** A vote that did not count is filed under the negative of its revision. */
const revisionOf = (vote: Vote): number => Math.abs(vote.revision);

export const editedSince = (vote: Cast): boolean => revisionOf(vote) < vote.review.revision;

/** Gives each vote the snapshot that it was cast on, which an edit may have replaced since. */
export async function withSnapshotIds<T extends Cast>(
  db: Db,
  votes: T[],
): Promise<(T & { snapshotId: string })[]> {
  const streams = votes.filter(editedSince).map(({ reviewId }) => reviewStream(reviewId));
  const events = await db.event.findMany({
    where: { stream: { in: streams }, type: { in: ['review.opened', 'review.edited'] } },
  });
  const shown = new Map(
    events.map(({ stream, body }) => {
      const { data, payloads } = eventBodySchema.parse(body);
      return [`${stream} ${Number(data.revision ?? 1)}`, payloads?.shown?.id];
    }),
  );
  return votes.map((vote) => ({
    ...vote,
    snapshotId: shown.get(`${reviewStream(vote.reviewId)} ${revisionOf(vote)}`) ?? vote.review.snapshotId,
  }));
}
