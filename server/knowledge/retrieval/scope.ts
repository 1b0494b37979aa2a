import type { Platform } from '../../platform/platform';

/** Which documents one search may return. */
export interface Scope {
  day: string;
  /** Null allows every domain. */
  domains: string[] | null;
  /** With a snapshot, its last document. */
  upTo: number | null;
}

/** The condition on a document `d`, over the first three parameters. `standingOf` is the same rule for one. */
export const IN_SCOPE = `d."withdrawnAt" IS NULL AND d."effectiveOn" <= $1 COLLATE "C"
  AND (d."expiresOn" IS NULL OR d."expiresOn" > $1 COLLATE "C")
  AND (d."supersededOn" IS NULL OR d."supersededOn" > $1 COLLATE "C")
  AND d.key <> ALL(ARRAY(SELECT "targetId" FROM "StopSwitch" WHERE scope = 'source' AND "liftedAt" IS NULL))
  AND ($2::text[] IS NULL OR d.domain = ANY($2)) AND ($3::int IS NULL OR d.id <= $3)`;

export const scopeValues = ({ day, domains, upTo }: Scope): unknown[] => [day, domains, upTo];

/** Whether the scope holds at most this many passages. So few are quicker to read than to pick out of an index. */
export async function holdsAtMost({ pool }: Platform, scope: Scope, most: number): Promise<boolean> {
  const { rows } = await pool.query<{ passages: number }>(
    `SELECT coalesce(sum("passageCount"), 0)::int AS passages
     FROM (SELECT "passageCount" FROM "Document" d WHERE ${IN_SCOPE} LIMIT ${most + 1}) some_documents`,
    scopeValues(scope),
  );
  return (rows[0]?.passages ?? 0) <= most;
}
