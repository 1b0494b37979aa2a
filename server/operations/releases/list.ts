import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import type { Db } from '../../platform/database';
import { readRollout } from '../../policy/rollout';

export const releaseSummarySchema = z.object({
  id: z.int(),
  /** Null for release 0, the built-in configuration. */
  createdAt: z.string().nullable(),
  standing: z.enum(['live', 'canary', 'candidate', 'rolled_back', 'gathered', 'earlier']),
  /** That of the candidate that gathered it. */
  name: z.string().nullable(),
  /** For a release that a rollback made, the one that it restores. */
  restores: z.int().nullable(),
  authorName: z.string().nullable(),
  saved: z.array(z.object({ kind: z.string(), key: z.string(), retired: z.boolean() })),
});
type Summary = z.infer<typeof releaseSummarySchema>;

export const releaseQuerySchema = z.object({
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, 'must be a nextCursor of this list')
    .nullish(),
  limit: z.int().min(1).max(200).default(50),
});
export const releasePageSchema = z.object({
  items: z.array(releaseSummarySchema),
  nextCursor: z.string().nullable(),
});

export async function summariesOf(db: Db, ids: number[]): Promise<Summary[]> {
  const [least, most] = [Math.min(...ids), Math.max(...ids)];
  const { live, canary } = await readRollout(db);
  const rows = await db.$queryRaw<
    { id: number; createdAt: Date; authorId: string | null; saved: Summary['saved'] | null }[]
  >`
    SELECT r.id, r."createdAt", min(c."authorId"::text) AS "authorId",
      json_agg(json_build_object('kind', kind, 'key', key, 'retired', body IS NULL) ORDER BY kind, key)
        FILTER (WHERE kind IS NOT NULL) AS saved
    FROM "Release" r LEFT JOIN "Configuration" c ON c."releaseId" = r.id WHERE r.id = ANY(${ids}::int[]) GROUP BY r.id`;
  const candidates = await db.candidate.findMany({
    where: { baseId: { lt: most }, OR: [{ lastId: null }, { lastId: { gte: least } }] },
    omit: { evaluation: true },
  });
  const rollbacks = await db.rollback.findMany({
    where: { firstId: { lte: most }, releaseId: { gte: least } },
    omit: { openCaseIds: true },
  });
  const people = await principalNames(
    db,
    rows.flatMap(({ authorId }) => authorId ?? []),
  );
  return ids.map((id) => {
    const row = rows.find((one) => one.id === id);
    const candidate = candidates.find(({ baseId, lastId }) => id > baseId && id <= (lastId ?? Infinity));
    const standings: [Summary['standing'], boolean][] = [
      ['live', id === live],
      ['canary', id === canary?.release],
      ['candidate', candidate?.status === 'open'],
      ['rolled_back', rollbacks.some(({ firstId, lastId }) => id >= firstId && id <= lastId)],
      ['gathered', candidate !== undefined && id !== candidate.lastId],
    ];
    return {
      id,
      createdAt: row?.createdAt.toISOString() ?? null,
      standing: standings.find(([, holds]) => holds)?.[0] ?? 'earlier',
      name: candidate?.name ?? null,
      restores: rollbacks.find(({ releaseId, lastId }) => releaseId === id && id > lastId)?.toId ?? null,
      authorName: row?.authorId ? (people.get(row.authorId) ?? 'Signalbox') : null,
      saved: row?.saved ?? [],
    };
  });
}

/** The newest first, down to release 0. */
export async function listReleases(
  caller: Caller,
  { cursor, limit }: z.infer<typeof releaseQuerySchema>,
): Promise<z.infer<typeof releasePageSchema>> {
  demand(caller, 'releases.read');
  const { db } = caller.platform;
  const rows = await db.release.findMany({
    where: cursor ? { id: { lt: Number(cursor) } } : {},
    orderBy: { id: 'desc' },
    take: limit,
  });
  const ids = rows.map(({ id }) => id);
  const more = ids.length === limit;
  return {
    items: await summariesOf(db, more ? ids : [...ids, 0]),
    nextCursor: more ? String(ids.at(-1)) : null,
  };
}
