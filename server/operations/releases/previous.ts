import { PARTS } from '../../domain/release';
import type { Db } from '../../platform/database';
import { combinationOf, digestOf } from './combination';

/** The newest release that was ever live and came before the last change to this one's combination. */
async function liveBefore(db: Db, id: number): Promise<number> {
  const [{ previous }] = await db.$queryRaw<[{ previous: number }]>`
    SELECT coalesce(max(r.id), 0) AS previous FROM "Release" r
    WHERE r.id < (SELECT max("releaseId") FROM "Configuration" WHERE "releaseId" <= ${id} AND kind = ANY(${Object.keys(PARTS)}))
      AND NOT EXISTS (
        SELECT FROM "Candidate" c WHERE r.id > c."baseId"
          AND (c."lastId" IS NULL OR r.id < c."lastId" OR (r.id = c."lastId" AND c.status <> 'promoted')))`;
  return previous;
}

/** What undoing a release goes back to: the last one before it that was live with another combination. */
export async function previousLive(db: Db, id: number): Promise<number | null> {
  const digest = digestOf(await combinationOf(db, id));
  for (let at = id; at > 0;) {
    at = await liveBefore(db, at);
    if (digestOf(await combinationOf(db, at)) !== digest) return at;
  }
  return null;
}
