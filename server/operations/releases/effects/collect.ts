import type { Reason } from '../../../domain/run-status';
import type { Platform } from '../../../platform/platform';
import { lockName, transaction, type Tx } from '../../../platform/transaction';

/** A process may pin a run to the old release for a second more, and clocks differ. */
const SLACK_MS = 60_000;

/** An idempotent call that fails in these ways is not in doubt for its run, yet it may have taken effect. */
const MAY_HAVE_LANDED: Reason[] = [
  'agent_timeout',
  'interrupted',
  'bad_reply',
  'contract_violation',
  'cancelled',
  'deadline',
];

async function collect(tx: Tx, id: string): Promise<void> {
  const { db, now } = tx;
  await lockName(tx, `rollback:${id}`);
  const { firstId, lastId, scanFrom, openCaseIds, createdAt } = await db.rollback.findUniqueOrThrow({
    where: { id },
  });
  if (!scanFrom) return;
  const since = new Date(scanFrom.getTime() - SLACK_MS);
  // Read before the calls, so that a run that ends in between is looked at once more.
  const open = await db.$queryRaw<{ caseId: string }[]>`
    SELECT DISTINCT "caseId" FROM "Run" WHERE "endedAt" IS NULL AND "releaseId" BETWEEN ${firstId} AND ${lastId}`;
  const changed = await db.$executeRaw`
    INSERT INTO "Effect" ("rollbackId", "callKey", "runId", "capabilityId", certain, "sentAt")
    SELECT DISTINCT ON (c.key) ${id}::uuid, c.key, r.id, c."capabilityId", c.outcome = 'succeeded', c."sentAt"
    FROM "Run" r JOIN "Call" c ON c."runId" = r.id JOIN "Capability" s ON s.id = c."capabilityId"
    WHERE (r."createdAt" >= ${since} OR r."caseId" = ANY(${openCaseIds}::uuid[]))
      AND r."releaseId" BETWEEN ${firstId} AND ${lastId} AND s.tier > 1
      AND (c.outcome IN ('succeeded', 'unknown') OR c."errorCode" = ANY(${MAY_HAVE_LANDED}))
    ORDER BY c.key, c.outcome = 'succeeded' DESC, c.attempt DESC
    ON CONFLICT ("callKey") DO UPDATE SET certain = true WHERE excluded.certain AND NOT "Effect".certain`;
  const over = open.length === 0 && now.getTime() - createdAt.getTime() > SLACK_MS;
  await db.rollback.update({
    where: { id },
    data: { scanFrom: over ? null : now, openCaseIds: open.map(({ caseId }) => caseId) },
  });
  if (changed > 0) tx.hint('policy');
}

/** Lists what rolled-back releases have done. Their runs stay pinned, so it goes on until the last has ended. */
export async function collectEffects(platform: Platform): Promise<void> {
  const watched = await platform.db.rollback.findMany({
    where: { scanFrom: { not: null } },
    select: { id: true },
    orderBy: { id: 'asc' },
  });
  for (const { id } of watched) await transaction(platform, (tx) => collect(tx, id));
}
