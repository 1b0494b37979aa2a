import { DAY_MS } from '../../domain/durations';
import { actorOf } from '../../domain/event';
import { dayOf, documentPath } from '../../domain/knowledge';
import { SYSTEM } from '../../domain/principal';
import { appendAll } from '../../evidence/append';
import { notify } from '../../notices/notify';
import type { Platform } from '../../platform/platform';
import { transaction } from '../../platform/transaction';
import { ownersIn } from '../../registry/tell-owner';
import { POSSIBLE_OWNERS, documentStream, lockCorpus } from './find';
import { withStanding } from './list';

const AGAIN_AFTER_MS = 7 * DAY_MS;
const MOST_AT_ONCE = 1000;

/** Tells each owner of their overdue reviews in one notice, and again every week. */
export function remindOwners(platform: Platform, now = Date.now()): Promise<void> {
  return transaction(platform, async (tx) => {
    await lockCorpus(tx);
    const due = await tx.db.document.findMany({
      where: {
        ...withStanding('overdue', dayOf(now)),
        OR: [{ remindedAt: null }, { remindedAt: { lte: new Date(now - AGAIN_AFTER_MS) } }],
      },
      orderBy: { ownerId: 'asc' },
      take: MOST_AT_ONCE,
    });
    for (const [ownerId, { key, teamId, reviewDueOn }] of new Map(
      due.map((document) => [document.ownerId, document]),
    )) {
      const count = due.filter((document) => document.ownerId === ownerId).length;
      const owner = await tx.db.principal.findFirst({ where: { id: ownerId, ...POSSIBLE_OWNERS } });
      // When the owner has left, or is a key, everyone who could act is told.
      const told = owner ? [owner] : await ownersIn(tx.db, teamId);
      await notify(
        tx,
        told.map(({ id }) => id),
        {
          kind: 'document',
          text:
            count === 1
              ? `The review of the document ${key} was due on ${reviewDueOn}.`
              : `${count} documents are overdue for review.`,
          path: count === 1 ? documentPath(key) : '/knowledge?standing=overdue',
        },
      );
    }
    await tx.db.document.updateMany({
      where: { id: { in: due.map(({ id }) => id) } },
      data: { remindedAt: new Date(now) },
    });
    const drafts = due.map(({ key, ownerId, reviewDueOn }) => ({
      stream: documentStream(key),
      draft: { type: 'document.review_overdue', data: { key, ownerId, reviewDueOn } },
    }));
    await appendAll(tx, drafts, actorOf(SYSTEM));
  });
}
