import type { Db } from '../../platform/database';

/** Whether a restore has lost a time in which someone could have run this run again. */
export async function predatesRestore(db: Db, runId: string): Promise<true | undefined> {
  const found = await db.$queryRaw<unknown[]>`
    SELECT 1 FROM "Restore" s, "Run" r WHERE r.id = ${runId}::uuid AND s."createdAt" > r."createdAt" LIMIT 1`;
  return found.length > 0 || undefined;
}
