import type { Review } from '../platform/generated/client';
import type { Tx } from '../platform/transaction';
import { announce } from './announce';
import type { Member } from './people/eligibility';
import type { Queues } from './queues/configuration';
import { plantSeed } from './seeds/plant';
import { ableToWork, idsOf, loadStaff } from './people/staff';

/**
 * Puts a real item before its reviewers, or a seed in its place. The draw is made again each time a
 * seed is decided, so the item that follows a seed is no likelier to be real than any other.
 * Pass `staff` if it has been read already.
 */
export async function present(tx: Tx, queues: Queues, review: Review, staff?: Member[]): Promise<void> {
  const seed = await plantSeed(tx, queues, review);
  const state = seed ? 'held' : 'open';
  if (review.state !== state) await tx.db.review.update({ where: { id: review.id }, data: { state } });
  tx.hint('reviews');
  // A spot check holds nothing up, so it is worth no interruption.
  if (review.kind === 'sample') return;
  const able = ableToWork(staff ?? (await loadStaff(tx.db)), queues, review);
  await announce(tx, queues, seed ?? review, 'opened', idsOf(able));
}
