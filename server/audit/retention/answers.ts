import { COLLECTED_ANSWER_MS, UNCOLLECTED_ANSWER_MS } from '../../domain/evidence/retention';
import type { Tx } from '../../platform/transaction';

/**
 * Sets a time for the answers of runs that keep only digests, and returns the payloads to spare until then:
 * the answer or the cause of failure, and what a person replied to a referral or said in rejecting.
 */
export async function spareAnswers({ db }: Tx, runIds: string[], now: Date): Promise<string[]> {
  if (runIds.length === 0) return [];
  await db.$executeRaw`
    UPDATE "Expiry" x SET next = 'answer', "notBefore" = coalesce(
      x."collectedAt" + ${COLLECTED_ANSWER_MS}::int * interval '1 ms',
      greatest(x."endedAt", (SELECT max("closedAt") FROM "Review" WHERE "runId" = x."runId" AND kind = 'referral'))
        + ${UNCOLLECTED_ANSWER_MS}::int * interval '1 ms')
    WHERE x."runId" = ANY(${runIds}::uuid[])`;
  const rows = await db.$queryRaw<{ id: string | null }[]>`
    SELECT unnest(ARRAY[r.state #>> '{end,answer,id}', r.state #>> '{end,detail,id}'] || ARRAY(
      SELECT "noteId"::text FROM "Review" WHERE "runId" = r.id AND (kind = 'referral' OR outcome = 'rejected'))) AS id
    FROM "Expiry" x JOIN "Run" r ON r.id = x."runId"
    WHERE x."runId" = ANY(${runIds}::uuid[]) AND x."notBefore" > ${now} AND r."parentId" IS NULL`;
  return rows.flatMap(({ id }) => id ?? []);
}
