import { z } from 'zod';
import type { Db } from '../../platform/database';
import { Prisma } from '../../platform/generated/client';

/** Looking stops here, so that the switch is at hand however many runs wait. */
const MOST_EXAMINED = 5000;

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

const OF_STEPS = Prisma.sql`count(DISTINCT id)::int AS runs, count(*) FILTER (WHERE proposed)::int AS proposals`;
const OF_RUNS = Prisma.sql`(SELECT count(*)::int FROM met) AS runs,
  (SELECT coalesce(sum(cardinality(string_to_array(state::text, '"is":"proposed"')) - 1), 0)::int FROM met) AS proposals`;

/** What a switch is aimed at: a condition on a step `s` of the run `r`, and ids of which such a run's state holds one. */
interface Aimed {
  step: Prisma.Sql;
  ids: string[];
}

/** The unfinished runs `r` that a switch would meet. With `aimed`, only those with such a step still to come. */
export async function countUnfinished(db: Db, run: Prisma.Sql, aimed?: Aimed): Promise<Unfinished> {
  // Searching a state as text is many times faster than parsing it, so only those that may count are parsed.
  const marks = (aimed?.ids ?? ['approved']).map((mark) => JSON.stringify(mark));
  const [row] = await db.$queryRaw<[Unfinished]>`
    WITH examined AS (
      SELECT id, "useCaseKey", state FROM "Run"
      WHERE status IN ('queued', 'planning', 'running', 'waiting_review', 'waiting_input') LIMIT ${MOST_EXAMINED}
    ), met AS (SELECT * FROM examined r WHERE ${run}), steps AS (
      SELECT r.id, s->'phase'->>'is' = 'proposed' AS proposed, s->'approved' IS NOT NULL AS approved
      FROM (SELECT * FROM met WHERE EXISTS (SELECT FROM unnest(${marks}::text[]) mark WHERE strpos(state::text, mark) > 0) OFFSET 0) r,
        jsonb_array_elements((r.state->'steps')::jsonb) s
      WHERE s->'phase'->>'is' IN ('pending', 'backing_off', 'asking', 'proposed') AND ${aimed?.step ?? EVERY})
    SELECT ${aimed ? OF_STEPS : OF_RUNS}, count(*) FILTER (WHERE approved AND NOT proposed)::int AS approved,
      (SELECT count(*) FROM examined) = ${MOST_EXAMINED} AS "atLeast"
    FROM steps`;
  return row;
}
