import { actorOf } from '../../domain/event';
import { RETIRED_EVENT } from '../../domain/evidence/bundle';
import { SYSTEM } from '../../domain/principal';
import { appendAll } from '../../evidence/append';
import { Prisma } from '../../platform/generated/client';
import type { Tx } from '../../platform/transaction';

export const retiredStream = (runId: string): string => `retired:${runId}`;

/** Runs, as `r`, whose retirement is among the first `size` leaves of the log. */
export const retiredBy = (size: number): Prisma.Sql =>
  Prisma.sql`EXISTS (SELECT FROM "Leaf" WHERE stream = 'retired:' || r.id AND index < ${size})`;

/**
 * Puts runs whose events have had their time beyond use: nobody can list, read or export them. The rows stay,
 * as the log is built on them. The event that this leaves accounts for the run in a period's bundle.
 */
export async function retireRuns(tx: Tx, ids: string[], useCaseKey: string, days: number): Promise<void> {
  if (ids.length === 0) return;
  const { db, now } = tx;
  await db.run.updateMany({ where: { id: { in: ids } }, data: { retiredAt: now } });
  await db.expiry.updateMany({ where: { runId: { in: ids } }, data: { next: 'nothing' } });
  const drafts = ids.map((runId) => ({
    stream: retiredStream(runId),
    draft: { type: RETIRED_EVENT, runId, data: { useCaseKey, days } },
  }));
  await appendAll(tx, drafts, actorOf(SYSTEM));
}

/** What still exists can be asked for in a dispute, so a hold brings back the retired runs of its cases. */
export function restoreRuns({ db }: Tx, caseIds: Prisma.Sql): Promise<number> {
  return db.$executeRaw`
    WITH restored AS (
      UPDATE "Run" SET "retiredAt" = NULL WHERE "retiredAt" IS NOT NULL AND "caseId" IN (${caseIds}) RETURNING id
    )
    UPDATE "Expiry" SET next = 'events' WHERE "runId" IN (SELECT id FROM restored)`;
}
