import type { Principal } from '../../domain/principal';
import type { Db } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';
import { maySee, ownerOf, type Placed } from '../people/eligibility';
import { queueOf, readQueues } from '../queues/configuration';
import { loadStaff } from '../people/staff';

/**
 * The runs that wait, in a seeded queue, for an approval that the viewer could decide. Comparing such a run's
 * words or sources with the item would tell them whether it is a seed, so those are withheld.
 */
export async function sealedRuns(db: Db, viewer: Principal, only?: string): Promise<string[]> {
  if (viewer.kind !== 'person' && !viewer.onBehalfOfId) return [];
  // A key sees no more than its maker would.
  const personId = ownerOf(viewer);
  const groups = await db.$queryRaw<(Placed & { invitedIds: string[]; runIds: string })[]>`
    WITH open AS MATERIALIZED (
      SELECT "runId", "reviewId" FROM "Wait" WHERE "resolvedAt" IS NULL ${only ? Prisma.sql`AND "runId" = ${only}::uuid` : Prisma.empty})
    SELECT "queueKey", "teamId", "invitedIds"::text[], string_agg(open."runId"::text, ',') AS "runIds"
    FROM open JOIN "Review" r ON r.id = open."reviewId"
    WHERE r."closedAt" IS NULL AND r.kind = 'approval' AND r."ownerId" <> ${personId}::uuid GROUP BY 1, 2, 3`;
  if (groups.length === 0) return [];
  const [person] = await loadStaff(db, [personId]);
  const queues = await readQueues(db);
  return groups
    .filter(
      (group) => person && maySee(person, queues, group) && queueOf(queues, group.queueKey).body.seedRate > 0,
    )
    .flatMap(({ runIds }) => runIds.split(','));
}

export async function sealedFor(db: Db, viewer: Principal, runId: string): Promise<boolean> {
  return (await sealedRuns(db, viewer, runId)).length > 0;
}
