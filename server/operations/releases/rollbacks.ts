import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { notFound } from '../../domain/errors';
import { measureSchema } from '../../domain/release';
import type { Db } from '../../platform/database';
import { canaryReportSchema, reportOf } from './canary/report';

const MOST_LISTED = 100;
const MOST_RUNS = 20;

export const rollbackSummarySchema = z.object({
  id: z.string(),
  /** It undid the releases from `firstId` to `lastId`, and release `releaseId` restores `toId`. */
  firstId: z.int(),
  lastId: z.int(),
  toId: z.int(),
  releaseId: z.int(),
  candidateId: z.string().nullable(),
  name: z.string().nullable(),
  reason: z.string().nullable(),
  /** Those on which its canary was worse, when it rolled back by itself. */
  measures: z.array(measureSchema),
  authorName: z.string(),
  createdAt: z.string(),
  effects: z.int(),
  unsigned: z.int(),
});

export const rollbackDetailSchema = rollbackSummarySchema.extend({
  canary: canaryReportSchema.nullable(),
  /** Runs of those releases that have not ended, and so may add effects. */
  unfinished: z.object({ count: z.int(), runIds: z.array(z.string()) }),
});

async function readRollbacks(db: Db, id: string | null): Promise<z.infer<typeof rollbackSummarySchema>[]> {
  const rows = await db.$queryRaw<{ authorId: string; createdAt: Date }[]>`
    SELECT r.id, "firstId", r."lastId", "toId", "releaseId", "candidateId", c.name, reason, measures, r."authorId",
      "createdAt", e.*
    FROM "Rollback" r LEFT JOIN "Candidate" c ON c.id = r."candidateId", LATERAL (
      SELECT count(*)::int AS effects, count(*) FILTER (WHERE "signedAt" IS NULL)::int AS unsigned
      FROM "Effect" WHERE "rollbackId" = r.id) e
    WHERE coalesce(r.id = ${id}::uuid, true) ORDER BY unsigned > 0 DESC, r.id DESC LIMIT ${MOST_LISTED}`;
  const people = await principalNames(
    db,
    rows.map(({ authorId }) => authorId),
  );
  return rows.map((row) =>
    rollbackSummarySchema.parse({
      ...row,
      createdAt: row.createdAt.toISOString(),
      authorName: people.get(row.authorId) ?? 'Signalbox',
    }),
  );
}

/** Those with work left first, then the newest. */
export async function listRollbacks(
  caller: Caller,
): Promise<{ items: z.infer<typeof rollbackSummarySchema>[] }> {
  demand(caller, 'releases.read');
  return { items: await readRollbacks(caller.platform.db, null) };
}

export async function getRollback(caller: Caller, id: string): Promise<z.infer<typeof rollbackDetailSchema>> {
  demand(caller, 'releases.read');
  const { db } = caller.platform;
  const [rollback] = await readRollbacks(db, id);
  if (!rollback) throw notFound('rollback');
  const { candidateId, firstId, lastId } = rollback;
  const canary =
    candidateId && (await db.canary.findFirst({ where: { candidateId }, orderBy: { id: 'desc' } }));
  const where = { endedAt: null, releaseId: { gte: firstId, lte: lastId } };
  const runs = await db.run.findMany({
    where,
    select: { id: true },
    orderBy: { id: 'asc' },
    take: MOST_RUNS,
  });
  return {
    ...rollback,
    canary: canary ? reportOf(canary) : null,
    unfinished: { count: await db.run.count({ where }), runIds: runs.map((run) => run.id) },
  };
}
