import type { Caller } from '../access/caller';
import { command, type CommandTx, type Recorded } from '../access/command';
import { Refusal, notFound } from '../domain/errors';
import type { Review } from '../platform/generated/client';
import { barredFrom, existsFor, type Member } from './people/eligibility';
import { isOpen, lockReview, type Locked } from './lock';
import { readQueues, type Queues } from './queues/configuration';
import { memberOf } from './people/staff';

/** An open item under its lock, and the person who is working on it. */
export interface Work extends Locked {
  tx: CommandTx;
  member: Member;
  queues: Queues;
}

const CLOSED = {
  decided: 'Someone has already decided this item.',
  expired: 'This item has expired.',
  withdrawn: 'This item was withdrawn, and needs no decision.',
};

/** Refuses unless the item is open. One past its expiry is not, even before its alarm has rung. */
export function demandOpen(review: Review, now: Date): void {
  if (review.state !== 'open' && review.state !== 'held') throw new Refusal('conflict', CLOSED[review.state]);
  if (now.getTime() - Number(review.clockOffsetMs) >= review.expiresAt.getTime())
    throw new Refusal('conflict', CLOSED.expired);
}

/** Whoever has an unexpired lease on the item. */
export function holderOf(review: Review, now: Date): string | null {
  return isOpen(review) && review.leaseUntil && review.leaseUntil > now ? review.holderId : null;
}

export const HELD_BY_ANOTHER = 'Someone else is working on this item.';

/** Refuses unless the person may act on the item now. */
export function demandTurn({ member, queues, review, now }: Omit<Work, 'tx' | 'wait'>): void {
  const barred = barredFrom(member, queues, review);
  if (barred) throw new Refusal('forbidden', barred);
  if ((holderOf(review, now) ?? member.id) !== member.id) throw new Refusal('conflict', HELD_BY_ANOTHER);
}

/** A command on one open item that the caller can see. */
export function workOn<T>(
  caller: Caller,
  id: string,
  body: (work: Work) => Promise<{ result: T; event: Recorded }>,
): Promise<T> {
  return command(caller, 'reviews.decide', async (tx) => {
    const [member, queues] = [await memberOf(tx.db, caller.principal), await readQueues(tx.db)];
    const locked = await lockReview(tx, id);
    if (!existsFor(member, queues, locked.review)) throw notFound('item');
    demandOpen(locked.review, locked.now);
    tx.hint('reviews');
    return body({ ...locked, tx, member, queues });
  });
}
