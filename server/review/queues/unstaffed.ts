import { DAY_MS } from '../../domain/durations';
import { actorOf } from '../../domain/event';
import { SYSTEM } from '../../domain/principal';
import { appendIn } from '../../evidence/append';
import { notify } from '../../notices/notify';
import type { Db } from '../../platform/database';
import type { Review } from '../../platform/generated/client';
import type { Platform } from '../../platform/platform';
import { lockName, transaction, type Tx } from '../../platform/transaction';
import { tellRequester } from '../announce';
import type { Guarded, Member, Placed } from '../people/eligibility';
import { idsOf, leadsOf, loadStaff, staffingProblem } from '../people/staff';
import { currentQueues, queueOf, type Queues } from './configuration';

const ALERT_EVERY_MS = DAY_MS;

async function raiseAlert(tx: Tx, queues: Queues, staff: Member[], placed: Placed): Promise<void> {
  const { queueKey } = placed;
  const stream = `queue_alerts:${queueKey}`;
  const recent = { where: { stream, at: { gt: new Date(tx.now.getTime() - ALERT_EVERY_MS) } } };
  if (await tx.db.event.findFirst(recent)) return;
  await lockName(tx, stream);
  if (await tx.db.event.findFirst(recent)) return;
  await appendIn(tx, stream, { type: 'queue.unstaffed', data: { queueKey } }, actorOf(SYSTEM));
  await notify(tx, idsOf(leadsOf(staff, queues, placed)), {
    kind: 'unstaffed',
    text: `${queueOf(queues, queueKey).body.name} has items that nobody is able to review.`,
    path: '/oversight',
    queueKey,
  });
}

/** Tells the requester and the queue's leads when a new item has nobody to settle it. */
export async function alertIfUnstaffed(
  tx: Tx,
  queues: Queues,
  staff: Member[],
  review: Review & { runId: string },
): Promise<void> {
  const problem = staffingProblem(staff, queues, review);
  if (!problem) return;
  if (review.kind !== 'sample') await tellRequester(tx, review, 'unstaffed', problem);
  await raiseAlert(tx, queues, staff, review);
}

type Group = Guarded & { approvers: number; count: number };

/** The open items that nobody can settle, in groups that have the same needs. */
export async function strandedItems(db: Db, queues: Queues, staff: Member[]): Promise<Group[]> {
  // Only an owner who is on the staff changes who can work an item, so the rest share one group.
  const groups = await db.$queryRaw<Group[]>`
    SELECT "queueKey", "teamId", skills, approvers, escalated, "invitedIds"::text[], "passedIds"::text[],
      CASE WHEN "ownerId" = ANY(${idsOf(staff)}::uuid[]) THEN "ownerId"::text ELSE '' END AS "ownerId", count(*)::int
    FROM "Review" WHERE "closedAt" IS NULL AND "coversId" IS NULL GROUP BY 1, 2, 3, 4, 5, 6, 7, 8`;
  return groups.filter((group) => staffingProblem(staff, queues, group));
}

/** Catches the queues that lost their last reviewer after their items had opened. */
export async function checkStaffing(platform: Platform): Promise<void> {
  const [queues, staff] = [await currentQueues(platform), await loadStaff(platform.db)];
  const stranded = await strandedItems(platform.db, queues, staff);
  for (const group of new Map(stranded.map((one) => [one.queueKey, one])).values()) {
    await transaction(platform, (tx) => raiseAlert(tx, queues, staff, group));
  }
}
