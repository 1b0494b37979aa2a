import { z } from 'zod';
import { toUsd } from '../domain/money';
import { reasonSchema, runStatusSchema } from '../domain/run-status';
import type { Db } from '../platform/database';

export const runRowSchema = z.object({
  id: z.string(),
  caseId: z.string(),
  createdAt: z.string(),
  endedAt: z.string().nullable(),
  status: runStatusSchema,
  reason: reasonSchema.nullable(),
  requesterName: z.string(),
  teamName: z.string(),
  useCase: z.string(),
  release: z.int(),
  origin: z.string(),
  stepNames: z.array(z.string()),
  tier: z.int(),
  reviewers: z.array(z.string()),
  spentUsd: z.number(),
  markedWrong: z.boolean(),
});
export type RunRow = z.infer<typeof runRowSchema>;

type Stored = Omit<RunRow, 'createdAt' | 'endedAt' | 'stepNames' | 'spentUsd'> & {
  createdAt: Date;
  endedAt: Date | null;
  state: string;
  spentMicros: bigint;
};

const namesSchema = z.object({ steps: z.array(z.object({ name: z.string() })) });

/** What the workspace lists of these runs, in the same order. Like the events, it holds no content. */
export async function runRows(db: Db, ids: string[]): Promise<RunRow[]> {
  const rows = await db.$queryRaw<Stored[]>`
    SELECT r.id, r."caseId", r."createdAt", r."endedAt", r.status, r.reason, r.origin, r."spentMicros",
      r.state::text, r."useCaseKey" AS "useCase", r."releaseId" AS release, r."markedWrongAt" IS NOT NULL AS "markedWrong",
      (SELECT name FROM "Principal" WHERE id = r."principalId") AS "requesterName",
      (SELECT name FROM "Team" WHERE id = r."teamId") AS "teamName",
      (SELECT coalesce(max(right(tag, 1)::int), 1) FROM "RunTag" WHERE "runId" = r.id AND tag LIKE 'tier:%') AS tier,
      ARRAY(SELECT DISTINCT p.name FROM "Review" w JOIN "Vote" v ON v."reviewId" = w.id
        JOIN "Principal" p ON p.id = v."personId" WHERE w."runId" = r.id) AS reviewers
    FROM unnest(${ids}::uuid[]) WITH ORDINALITY AS asked(id, place),
      LATERAL (SELECT * FROM "Run" WHERE id = asked.id LIMIT 1) r
    ORDER BY asked.place`;
  return rows.map(({ state, spentMicros, createdAt, endedAt, ...row }) => ({
    ...row,
    createdAt: createdAt.toISOString(),
    endedAt: endedAt?.toISOString() ?? null,
    stepNames: namesSchema.parse(JSON.parse(state)).steps.map(({ name }) => name),
    spentUsd: toUsd(spentMicros),
  }));
}

const COLUMNS: Record<string, (run: RunRow) => unknown> = {
  Run: (run) => run.id,
  Case: (run) => run.caseId,
  'Started (UTC)': (run) => run.createdAt,
  'Ended (UTC)': (run) => run.endedAt,
  Status: (run) => run.status,
  Reason: (run) => run.reason,
  Requester: (run) => run.requesterName,
  Team: (run) => run.teamName,
  'Use case': (run) => run.useCase,
  Release: (run) => run.release,
  Origin: (run) => run.origin,
  Steps: (run) => run.stepNames.join(', '),
  'Highest tier': (run) => run.tier,
  Reviewers: (run) => run.reviewers.join(', '),
  'Cost (USD)': (run) => run.spentUsd,
  'Marked wrong': (run) => (run.markedWrong ? 'yes' : 'no'),
};

export const RUN_HEADINGS = Object.keys(COLUMNS);
export const runCells = (run: RunRow): unknown[] => Object.values(COLUMNS).map((cell) => cell(run));
