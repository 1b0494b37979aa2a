import { z } from 'zod';
import type { Db } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';

/** Looking stops here, so that the switch is at hand however many runs wait. */
export const MOST_EXAMINED = 5000;

export const unfinishedSchema = z.object({
  runs: z.int(),
  /** Their actions that wait for a reviewer. */
  proposals: z.int(),
  /** Their actions that have been approved and not sent. */
  approved: z.int(),
  /** There are more unfinished runs than were looked at. */
  atLeast: z.boolean(),
});
export type Unfinished = z.infer<typeof unfinishedSchema>;

export const EVERY = Prisma.sql`TRUE`;

/** The unfinished runs `r` that a switch would meet. With `step`, only those with such a step `s` still to come. */
export async function countUnfinished(db: Db, run: Prisma.Sql, step?: Prisma.Sql): Promise<Unfinished> {
  const [row] = await db.$queryRaw<[Unfinished]>`
    WITH examined AS (
      SELECT id, "useCaseKey", state FROM "Run"
      WHERE status IN ('queued', 'planning', 'running', 'waiting_review', 'waiting_input') LIMIT ${MOST_EXAMINED})
    SELECT (count(DISTINCT r.id) FILTER (WHERE s IS NOT NULL OR ${step === undefined}::boolean))::int AS runs,
      (count(*) FILTER (WHERE s->'phase'->>'is' = 'proposed'))::int AS proposals,
      (count(*) FILTER (WHERE s->'approved' IS NOT NULL AND s->'phase'->>'is' <> 'proposed'))::int AS approved,
      (SELECT count(*) FROM examined) = ${MOST_EXAMINED} AS "atLeast"
    FROM examined r LEFT JOIN LATERAL json_array_elements(r.state->'steps') s
      ON s->'phase'->>'is' IN ('pending', 'backing_off', 'asking', 'proposed') AND ${step ?? EVERY}
    WHERE ${run}`;
  return row;
}
