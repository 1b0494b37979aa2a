import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { instantSchema } from '../../domain/instant';
import { plainText } from '../../domain/json';
import {
  actionSchema,
  faultSchema,
  outcomeSchema,
  reasonCodeSchema,
  reviewKindSchema,
} from '../../domain/review';
import { Prisma, type Review } from '../../platform/generated/client';
import { cursorSql, given, pageSchema, paged } from '../cursor';
import { headlineOf, linkedRunId, previewOf } from './describe';
import { maySee, oversightSql } from '../people/eligibility';
import { currentQueues, queueOf } from '../queues/configuration';
import { readSnapshots } from '../snapshot';
import { editedSince, withSnapshotIds } from './voted-on';

const voteActionSchema = z.enum([...actionSchema.options, 'ask', 'escalate']);

export const decisionQuerySchema = z.object({
  ...pageSchema.shape,
  personId: z.uuid().optional(),
  queueKey: plainText(64).optional(),
  agentId: z.uuid().optional(),
  action: voteActionSchema.optional(),
  reason: reasonCodeSchema.optional(),
  only: z.enum(['real', 'seeds', 'late']).optional(),
  from: instantSchema.optional(),
  to: instantSchema.optional(),
});
type Query = z.infer<typeof decisionQuerySchema>;

const executionSchema = z.enum([
  'awaiting_others',
  'pending',
  'executed',
  'failed',
  'unknown',
  'not_executed',
  'not_applicable',
  /** A later edit replaced what this vote was cast on. */
  'voided',
]);
type Execution = z.infer<typeof executionSchema>;

const decisionRowSchema = z.object({
  id: z.string(),
  reviewId: z.string(),
  kind: reviewKindSchema,
  headline: z.string(),
  /** Empty for someone who oversees the queue but does not work it. */
  preview: z.string(),
  queueName: z.string(),
  personName: z.string(),
  action: voteActionSchema,
  reason: reasonCodeSchema.nullable(),
  at: z.string(),
  tookMs: z.int().nullable(),
  /** How the item ended, which another person's vote may have settled. */
  outcome: outcomeSchema.nullable(),
  execution: executionSchema,
  seed: z.object({ fault: faultSchema.nullable(), correct: z.boolean().nullable() }).nullable(),
  runId: z.string().nullable(),
});
export const decisionPageSchema = z.object({
  items: z.array(decisionRowSchema),
  nextCursor: z.string().nullable(),
});
type Page = z.infer<typeof decisionPageSchema>;

type Found = { id: string; at: Date; callOutcome: string | null; runEnded: boolean | null };

function executionOf(review: Review, { callOutcome, runEnded }: Found): Execution {
  if (!review.closedAt) return 'awaiting_others';
  if (review.kind !== 'approval' && review.kind !== 'widen') return 'not_applicable';
  if (review.coversId || (review.outcome !== 'approved' && review.outcome !== 'edited'))
    return 'not_executed';
  if (callOutcome === 'succeeded') return 'executed';
  if (callOutcome === 'unknown') return 'unknown';
  if (!runEnded) return 'pending';
  if (callOutcome === null) return 'not_executed';
  return callOutcome === 'failed' ? 'failed' : 'unknown';
}

const ONLY = {
  real: Prisma.sql`r."coversId" IS NULL`,
  seeds: Prisma.sql`r."coversId" IS NOT NULL`,
  late: Prisma.sql`r."coversId" IS NULL AND r."closedAt" > r."dueAt"`,
};

async function readDecisions(
  { platform, principal }: Caller,
  scope: Prisma.Sql,
  query: Query,
): Promise<Page> {
  const { db, keys } = platform;
  const found = await db.$queryRaw<Found[]>`
    SELECT v.id, v.at, (SELECT "endedAt" IS NOT NULL FROM "Run" WHERE id = r."runId") AS "runEnded",
      (SELECT c.outcome FROM "Call" c WHERE c."runId" = r."runId" AND c."stepId" = r."stepId"
        AND c."capabilityId" = r."capabilityId" ORDER BY c."sentAt" DESC, c.attempt DESC LIMIT 1) AS "callOutcome"
    FROM "Vote" v JOIN "Review" r ON r.id = v."reviewId"
    WHERE ${scope} AND ${given(query.only, (only) => ONLY[only])}
      AND ${given(query.personId, (id) => Prisma.sql`v."personId" = ${id}::uuid`)}
      AND ${given(query.queueKey, (key) => Prisma.sql`r."queueKey" = ${key}`)}
      AND ${given(query.action, (action) => Prisma.sql`v.action = ${action}`)}
      AND ${given(query.agentId, (id) => Prisma.sql`r."agentId" = ${id}::uuid`)}
      AND ${given(query.reason, (code) => Prisma.sql`v."reasonCode" = ${code}`)}
      AND ${given(query.from, (from) => Prisma.sql`v.at >= ${new Date(from)}`)}
      AND ${given(query.to, (to) => Prisma.sql`v.at < ${new Date(to)}`)}
      AND ${given(query.cursor, (after) => Prisma.sql`(v.at, v.id) < ${cursorSql(after)}`)}
    ORDER BY v.at DESC, v.id DESC LIMIT ${query.limit + 1}`;
  const { page, nextCursor } = paged(found, query.limit, (row) => row.at);
  const cast = await db.vote.findMany({
    where: { id: { in: page.map((row) => row.id) } },
    include: { review: { include: { seed: true } } },
  });
  const votes = await withSnapshotIds(db, cast);
  const queues = await currentQueues(platform);
  const snapshots = await readSnapshots(db, keys, votes);
  const names = await principalNames(
    db,
    votes.map((vote) => vote.personId),
  );

  const items = page.flatMap((row) =>
    votes
      .filter((vote) => vote.id === row.id)
      .map(({ review, ...vote }) =>
        decisionRowSchema.parse({
          ...vote,
          kind: review.kind,
          headline: headlineOf(review, snapshots.get(vote.snapshotId)),
          preview: maySee(principal, queues, review) ? previewOf(snapshots.get(vote.snapshotId)) : '',
          queueName: queueOf(queues, review.queueKey).body.name,
          personName: names.get(vote.personId) ?? '',
          reason: vote.reasonCode,
          at: vote.at.toISOString(),
          outcome: review.outcome,
          execution: editedSince({ ...vote, review }) ? 'voided' : executionOf(review, row),
          seed: review.seed,
          runId: linkedRunId(principal, review),
        }),
      ),
  );
  return { items, nextCursor };
}

/** The caller's own decisions, newest first, and whether each one executed. */
export function listMyDecisions(caller: Caller, query: z.infer<typeof pageSchema>): Promise<Page> {
  demand(caller, 'reviews.decide');
  return readDecisions(caller, Prisma.sql`TRUE`, { ...query, personId: caller.principal.id });
}

/** The decisions behind the oversight figures. A vote on an item that is still open stays hidden. */
export async function listDecisions(caller: Caller, query: Query): Promise<Page> {
  demand(caller, 'reviews.oversee');
  const scope = oversightSql(caller.principal, await currentQueues(caller.platform));
  return readDecisions(caller, Prisma.sql`r."closedAt" IS NOT NULL AND ${scope}`, query);
}
