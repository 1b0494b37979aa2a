import type { Platform } from '../platform/platform';
import { transaction, type Tx } from '../platform/transaction';
import { isOpen, lockReview } from './lock';
import { present } from './present';
import { readQueues } from './queues/configuration';
import { expire } from './sla/ring';
import { withdrawReviews, withdrawSeedOver } from './withdraw';

async function close(tx: Tx, id: string): Promise<void> {
  const locked = await lockReview(tx, id);
  const { coversId } = locked.review;
  if (!isOpen(locked.review)) return;
  if (!coversId && !locked.wait) return withdrawReviews(tx, [id]);
  await withdrawSeedOver(tx, coversId ?? id);
  const queues = await readQueues(tx.db);
  await (coversId
    ? present(tx, queues, (await lockReview(tx, coversId)).review)
    : expire(tx, queues, locked));
}

/** Nobody can judge an item whose content has been erased, so it leaves its queue. */
export async function closeErased(platform: Platform): Promise<void> {
  // Real items first, so that a seed never gives its place back to one that is erased too.
  const erased = await platform.db.$queryRaw<{ id: string }[]>`
    SELECT id FROM "Review" r
    WHERE "closedAt" IS NULL AND NOT EXISTS (SELECT 1 FROM "Payload" WHERE id = r."snapshotId")
    ORDER BY "coversId" NULLS FIRST LIMIT 500`;
  for (const { id } of erased) await transaction(platform, (tx) => close(tx, id));
}
