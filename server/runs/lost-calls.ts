import { sha256 } from '../evidence/digest';
import type { Db } from '../platform/database';
import { Prisma, type LostCall } from '../platform/generated/client';

// A key is matched whoever sends it, because the API key or end user that sent it first may have been lost too.
// A chance match only puts a question to a reviewer.

/** `LostCall.requestKey` for the run that a query calls `r`. */
export const REQUEST_KEY = Prisma.sql`encode(sha256(convert_to(r."idempotencyKey", 'UTF8')), 'hex')`;

/** By run id, the key of the request that each run serves: its own, or that of the run at the top. */
export async function requestKeysOf(db: Db, runIds: string[]): Promise<Map<string, string>> {
  if (runIds.length === 0) return new Map();
  const rows = await db.$queryRaw<{ id: string; key: string }[]>`
    WITH RECURSIVE line AS (
      SELECT id, "parentId", "idempotencyKey" FROM "Run" WHERE id = ANY(${runIds}::uuid[])
      UNION ALL
      SELECT line.id, p."parentId", p."idempotencyKey" FROM line JOIN "Run" p ON p.id = line."parentId"
    )
    SELECT id, ${REQUEST_KEY} AS key FROM line r WHERE "parentId" IS NULL AND "idempotencyKey" IS NOT NULL`;
  return new Map(rows.map(({ id, key }) => [id, key]));
}

/** Whether a request with this key took an action in a time that a restore lost. */
export async function actedBeforeRestore(db: Db, idempotencyKey: string): Promise<boolean> {
  return (await db.lostCall.count({ where: { requestKey: sha256(idempotencyKey) } })) > 0;
}

/** The lost call that a step would repeat. Its message id is the one that the agent knows. */
export async function lostCallOf(
  db: Db,
  runId: string,
  { stepId, capabilityId }: { stepId: string; capabilityId: string },
): Promise<LostCall | undefined> {
  const requestKey = (await requestKeysOf(db, [runId])).get(runId);
  if (!requestKey) return undefined;
  const calls = await db.lostCall.findMany({
    where: { requestKey, capabilityId },
    orderBy: { sentAt: 'asc' },
  });
  // The request may have been planned in another way this time.
  return calls.find((call) => call.stepId === stepId) ?? calls[0];
}
