import { z } from 'zod';
import type { Db } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';

/** The UUIDs among a value's fields, at any depth. */
export function idsIn(value: unknown): string[] {
  if (typeof value === 'string') return z.regexes.guid.test(value) ? [value] : [];
  return value && typeof value === 'object' ? Object.values(value).flatMap(idsIn) : [];
}

const timeOf = (column: Prisma.Sql): Prisma.Sql =>
  Prisma.sql`to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS "UTC"')`;

/**
 * What things are called, by id. A review is never named by its run, which would tell a seed from a real item. An
 * instance has no name, since not everyone may see its address.
 */
export async function namesOf(db: Db, ids: string[]): Promise<Map<string, string>> {
  const rows = await db.$queryRaw<{ id: string; name: string }[]>`
    SELECT id, name FROM (
      SELECT id, name FROM "Principal" UNION ALL SELECT id, name FROM "Team"
      UNION ALL SELECT id, name FROM "Agent" UNION ALL SELECT id, name FROM "LegalHold"
      UNION ALL SELECT id, name FROM "StopSwitch" UNION ALL SELECT id, name FROM "Capability"
      UNION ALL SELECT id, name FROM "Tool" UNION ALL SELECT id, name FROM "Upstream"
      UNION ALL SELECT id, name FROM "Webhook" UNION ALL SELECT id, name FROM "Candidate"
      UNION ALL SELECT id, version FROM "AgentVersion"
      UNION ALL SELECT id, (SELECT name FROM "Principal" WHERE id = r."principalId") || '’s run of '
        || ${timeOf(Prisma.sql`"createdAt"`)} FROM "Run" r
      UNION ALL SELECT id, 'Opened in the “' || "queueKey" || '” queue at ' || ${timeOf(Prisma.sql`"openedAt"`)} FROM "Review"
    ) named WHERE id = ANY(${[...new Set(ids)]}::uuid[])`;
  return new Map(rows.map(({ id, name }) => [id, name]));
}
