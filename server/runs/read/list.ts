import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { noteContentRead } from '../../access/records';
import {
  byAgent,
  cursorSchema,
  pageOfRuns,
  totalSchema,
  visibleSelection,
  type Selection,
} from '../../access/select-runs';
import { instantSchema } from '../../domain/instant';
import { toMicros, toUsd } from '../../domain/money';
import { requestSchema } from '../../domain/plan';
import { reasonSchema, runStatusSchema } from '../../domain/run-status';
import { readPayloads } from '../../evidence/payloads';
import { Prisma } from '../../platform/generated/client';
import { given } from '../../review/cursor';
import { waysToSpendOf } from './cost-tags';
import { withheldFrom } from './find';
import { runStateSchema } from '../machine/state';

const { sql } = Prisma;

const EXCERPT_LENGTH = 200;

export const runQuerySchema = z.object({
  status: runStatusSchema.optional(),
  reason: reasonSchema.optional(),
  teamId: z.uuid().optional(),
  agentId: z.uuid().optional(),
  principalId: z.uuid().optional(),
  caseId: z.uuid().optional(),
  minUsd: z.number().min(0).max(1e6).optional(),
  maxUsd: z.number().min(0).max(1e6).optional(),
  useCase: z
    .string()
    .regex(/^[\w-]{1,64}$/)
    .optional(),
  shape: z
    .string()
    .regex(/^[\w-]{1,64}$/)
    .optional(),
  origin: z.enum(['request', 'trial', 'example', 'tool']).optional(),
  /** Runs created from this instant, and before `to`. */
  from: instantSchema.optional(),
  to: instantSchema.optional(),
  cursor: cursorSchema.optional(),
  limit: z.int().min(1).max(200).default(50),
});
type RunQuery = z.infer<typeof runQuerySchema>;

export const runPageSchema = z.object({
  items: z.array(
    z.object({
      id: z.string(),
      status: runStatusSchema,
      reason: reasonSchema.nullable(),
      /** The start of the request, or null when the caller may not read it. */
      request: z.string().nullable(),
      stepNames: z.array(z.string()),
      requesterName: z.string(),
      teamName: z.string(),
      origin: z.string(),
      spentUsd: z.number(),
      activeMs: z.number(),
      paused: z.boolean(),
      markedWrong: z.boolean(),
      createdAt: z.string(),
    }),
  ),
  nextCursor: z.string().nullable(),
  total: totalSchema,
});

function selectionOf({ principal }: Caller, query: RunQuery): Selection {
  const { teamId, principalId, caseId, agentId, from, to } = query;
  const [least, most] = [query.minUsd, query.maxUsd].map((usd) => (usd === undefined ? usd : toMicros(usd)));
  const visible = visibleSelection(principal);
  const conditions = [
    visible.where,
    given(query.status, (status) => sql`r.status = ${status}`),
    given(query.reason, (reason) => sql`r.reason = ${reason}`),
    given(query.shape, (shape) => sql`r.shape = ${shape}`),
    given(query.origin, (origin) => sql`r.origin = ${origin}`),
    given(query.useCase, (key) => sql`r."useCaseKey" = ${key}`),
    given(teamId, (id) => sql`r."teamId" = ${id}::uuid`),
    given(principalId, (id) => sql`r."principalId" = ${id}::uuid`),
    given(caseId, (id) => sql`r."caseId" = ${id}::uuid`),
    given(least, (micros) => sql`r."spentMicros" >= ${micros}`),
    given(most, (micros) => sql`r."spentMicros" <= ${micros}`),
    given(from, (at) => sql`r."createdAt" >= ${new Date(at)}`),
    given(to, (at) => sql`r."createdAt" < ${new Date(at)}`),
    given(agentId, (id) => sql`EXISTS (SELECT FROM "Call" WHERE "runId" = r.id AND "agentId" = ${id}::uuid)`),
  ];
  const sought = agentId ? [byAgent(agentId)] : waysToSpendOf(least ?? 0);
  const ways = visible.ways ?? ((teamId ?? principalId ?? caseId) ? undefined : sought);
  return { where: Prisma.join(conditions, ' AND '), ways, from, to };
}

export async function listRuns(caller: Caller, query: RunQuery): Promise<z.infer<typeof runPageSchema>> {
  demand(caller, 'runs.read');
  const { db, keys } = caller.platform;
  const { ids, nextCursor, total } = await pageOfRuns(db, selectionOf(caller, query), query);
  const runs = await db.run.findMany({
    where: { id: { in: ids } },
    orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
    include: { principal: { select: { name: true } }, team: { select: { name: true } } },
  });

  const readable: string[] = [];
  for (const run of runs) if (!(await withheldFrom(db, caller.principal, run))) readable.push(run.requestId);
  await noteContentRead(
    caller,
    runs.filter(({ requestId }) => readable.includes(requestId)),
  );
  const requests = await readPayloads(db, keys, readable);
  return {
    items: runs.map((run) => {
      const { steps, activeMs, end, pauseId } = runStateSchema.parse(run.state);
      return {
        id: run.id,
        status: runStatusSchema.parse(run.status),
        reason: end?.reason ?? null,
        request:
          requestSchema.optional().parse(requests.get(run.requestId))?.text.slice(0, EXCERPT_LENGTH) ?? null,
        stepNames: steps.map(({ name }) => name),
        requesterName: run.principal.name,
        teamName: run.team.name,
        origin: run.origin,
        spentUsd: toUsd(run.spentMicros),
        activeMs,
        paused: pauseId !== undefined,
        markedWrong: run.markedWrongAt !== null,
        createdAt: run.createdAt.toISOString(),
      };
    }),
    nextCursor,
    total,
  };
}
