import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { byTag, pageOfRuns, visibleSelection } from '../../access/select-runs';
import { sourceTag } from '../../domain/result';
import { runStatusSchema } from '../../domain/run-status';
import { Prisma } from '../../platform/generated/client';
import { currentRelease } from '../../policy/configuration';
import { sealedRuns } from '../../review/seeds/sealed';
import { snapshotsAt } from '../snapshots';
import { findDocument } from './find';

const { sql } = Prisma;

const LISTED = 200;
const COUNT_LIMIT = 10_000;

export const sourceEffectsSchema = z.object({
  /** The newest runs that were handed the document or cited it, among those that the caller may see. */
  runs: z.array(
    z.object({
      id: z.string(),
      status: runStatusSchema,
      useCase: z.string(),
      createdAt: z.string(),
      /** It proposed or took a tier 3 action. */
      acted: z.boolean(),
    }),
  ),
  /** Every such run, whoever may see it. */
  runCount: z.int(),
  /** Counting stopped, so there are at least that many. */
  moreRuns: z.boolean(),
  unfinishedCount: z.int(),
  /** Items of long-term memory that were taken from it. None is recalled once it is withdrawn. */
  memoryItems: z.int(),
  /** The names of the snapshots that hold it. */
  snapshots: z.array(z.string()),
});

/** What rests on a document, and so what withdrawing it affects. */
export async function sourceEffects(
  caller: Caller,
  key: string,
): Promise<z.infer<typeof sourceEffectsSchema>> {
  demand(caller, 'knowledge.read');
  const { platform, principal } = caller;
  const { db } = platform;
  const document = await findDocument(db, key);
  const tag = sourceTag(key);
  // That a waiting run used it would tell its reviewer whether an item is a seed.
  const sealed = sql`${await sealedRuns(db, principal)}::uuid[]`;
  const handed = { table: sql`"Citation"`, key: sql`"documentId" = ${document.id}` };
  const used = sql`r.id <> ALL(${sealed}) AND (
    (SELECT TRUE FROM "RunTag" WHERE "runId" = r.id AND tag = ${tag})
    OR (SELECT TRUE FROM "Citation" WHERE "runId" = r.id AND ${handed.key} LIMIT 1))`;
  const { where, ways = [handed, byTag(tag)] } = visibleSelection(principal);
  const [{ ids }, [counts]] = await Promise.all([
    pageOfRuns(db, { where: sql`${where} AND ${used}`, ways }, { limit: LISTED, counted: false }),
    db.$queryRaw<[{ runCount: number; unfinishedCount: number }]>`
      SELECT least(count(*), ${COUNT_LIMIT})::int AS "runCount",
        (SELECT count(*)::int FROM "Run" r WHERE "endedAt" IS NULL AND ${used}) AS "unfinishedCount"
      FROM ((SELECT DISTINCT ON ("runId") "runId" FROM "Citation" WHERE ${handed.key} AND "runId" <> ALL(${sealed}) LIMIT ${COUNT_LIMIT})
        UNION (SELECT "runId" FROM "RunTag" WHERE tag = ${tag} AND "runId" <> ALL(${sealed}) ORDER BY 1 LIMIT ${COUNT_LIMIT})) found`,
  ]);
  const runs = await db.run.findMany({
    where: { id: { in: ids } },
    select: { id: true, status: true, useCaseKey: true, createdAt: true },
    orderBy: { createdAt: 'desc' },
  });
  const acted = await db.runTag.findMany({
    where: { tag: 'tier:3', runId: { in: runs.map(({ id }) => id) } },
  });
  const snapshots = await snapshotsAt(platform, await currentRelease(platform));
  return {
    runs: runs.map(({ id, status, useCaseKey, createdAt }) => ({
      id,
      status: runStatusSchema.parse(status),
      useCase: useCaseKey,
      createdAt: createdAt.toISOString(),
      acted: acted.some(({ runId }) => runId === id),
    })),
    ...counts,
    moreRuns: counts.runCount === COUNT_LIMIT,
    memoryItems: await db.memoryItem.count({ where: { documentKey: key } }),
    snapshots: [...snapshots.values()].flatMap(({ body }) => (body.upTo >= document.id ? body.name : [])),
  };
}
