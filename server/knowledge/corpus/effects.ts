import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { visibleRuns } from '../../access/visibility';
import { sourceTag } from '../../domain/result';
import { runStatusSchema } from '../../domain/run-status';
import { currentRelease } from '../../policy/configuration';
import { sealedFor } from '../../review/of-run';
import { snapshotsAt } from '../snapshots';
import { findDocument } from './find';

const LISTED = 200;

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
  const used = await db.$queryRaw<{ id: string; status: string; ended: boolean }[]>`
    SELECT id, status, "endedAt" IS NOT NULL AS ended FROM "Run" WHERE id IN (
      SELECT "runId" FROM "Citation" WHERE "documentId" = ${document.id}
      UNION SELECT "runId" FROM "RunTag" WHERE tag = ${sourceTag(key)}
    ) ORDER BY "createdAt" DESC`;
  const known: typeof used = [];
  // That a waiting run used it would tell its reviewer whether an item is a seed.
  for (const run of used) if (run.ended || !(await sealedFor(db, principal, run.id))) known.push(run);

  const runs = await db.run.findMany({
    where: { AND: [{ id: { in: known.slice(0, 50 * LISTED).map(({ id }) => id) } }, visibleRuns(principal)] },
    select: { id: true, status: true, useCaseKey: true, createdAt: true },
    orderBy: { createdAt: 'desc' },
    take: LISTED,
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
    runCount: known.length,
    unfinishedCount: known.filter(({ ended }) => !ended).length,
    memoryItems: await db.memoryItem.count({ where: { documentKey: key } }),
    snapshots: [...snapshots.values()].flatMap(({ body }) => (body.upTo >= document.id ? body.name : [])),
  };
}
