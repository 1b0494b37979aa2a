import { NIL } from 'uuid';
import { actorOf } from '../../domain/event';
import { SYSTEM } from '../../domain/principal';
import type { LostAction } from '../../domain/restore';
import { DEAD_QUEUE } from '../../platform/jobs';
import type { Platform } from '../../platform/platform';
import { wakeRun } from '../../platform/run-inbox';
import { lockName, transaction, type Tx } from '../../platform/transaction';
import { withdrawReviews } from '../../review/withdraw';
import { REQUEST_KEY } from '../../runs/lost-calls';

const PAGE = 100;

async function voidApprovals(tx: Tx, runIds: string[]): Promise<number> {
  const rows = await tx.db.$queryRaw<{ id: string }[]>`
    UPDATE "Wait" w SET "resolvedAt" = now() FROM "Review" r
    WHERE w."runId" = ANY(${runIds}::uuid[]) AND w."resolvedAt" IS NULL AND r.id = w."reviewId"
      AND r.kind IN ('approval', 'widen')
    RETURNING r.id`;
  await withdrawReviews(
    tx,
    rows.map(({ id }) => id),
  );
  return rows.length;
}

async function tellPage(
  tx: Tx,
  after: string,
  toldOnly: boolean,
  lost: Map<string, Record<string, number>>,
): Promise<{ ids: string[]; voided: number }> {
  await lockName(tx, 'restore');
  if ((await tx.db.restore.count({ where: { releasedAt: null } })) === 0) return { ids: [], voided: 0 };
  const runs = await tx.db.$queryRaw<{ id: string; erased: boolean }[]>`
    SELECT id, NOT EXISTS (SELECT FROM "Payload" WHERE id = r."requestId") AS erased FROM "Run" r
    WHERE "endedAt" IS NULL AND id > ${after}::uuid
      AND (NOT ${toldOnly} OR EXISTS (SELECT FROM "Inbox" WHERE "runId" = r.id AND message->>'type' = 'restored')
        OR EXISTS (SELECT FROM "LostCall" WHERE "requestKey" = ${REQUEST_KEY}))
    ORDER BY id LIMIT ${PAGE} FOR NO KEY UPDATE`;
  const ids = runs.map(({ id }) => id);
  // A run's job is gone, or is held by a worker of the time that was lost. A dead letter stays one.
  await tx.db.$executeRaw`
    UPDATE "Run" r SET "jobId" = NULL, "timerJobId" = NULL, version = version + 1
    WHERE id = ANY(${ids}::uuid[]) AND NOT EXISTS (SELECT FROM pgboss.job WHERE name = ${DEAD_QUEUE} AND id = r."jobId")`;
  await tx.db
    .$executeRaw`DELETE FROM "Inbox" WHERE "runId" = ANY(${ids}::uuid[]) AND message->>'type' = 'restored'`;
  const voided = await voidApprovals(tx, ids);
  for (const { id, erased } of runs)
    await wakeRun(tx, id, { type: 'restored', erased, lostCalls: lost.get(id), actor: actorOf(SYSTEM) });
  return { ids, voided };
}

/**
 * Leaves each unfinished run the news, which its driver reads before it does anything else, and takes its
 * proposals out of the queues. `toldOnly` leaves alone the runs that were accepted since the first telling,
 * unless a journal that came late shows that they repeat a lost request.
 */
export async function tellRuns(
  platform: Platform,
  toldOnly: boolean,
  actions: LostAction[],
): Promise<{ runs: number; voided: number }> {
  const lost = new Map<string, Record<string, number>>();
  for (const { runId, messageId, at } of actions)
    lost.set(runId, { ...lost.get(runId), [messageId]: Date.parse(at) });
  const total = { runs: 0, voided: 0 };
  let after: string | undefined = NIL;
  while (after) {
    const from: string = after;
    const { ids, voided } = await transaction(platform, (tx) => tellPage(tx, from, toldOnly, lost));
    total.runs += ids.length;
    total.voided += voided;
    after = ids.at(-1);
  }
  return total;
}
