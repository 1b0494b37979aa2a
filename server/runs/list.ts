import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { noteContentRead } from '../access/records';
import { visibleRuns } from '../access/visibility';
import { toMicros, toUsd } from '../domain/money';
import { requestSchema } from '../domain/plan';
import { reasonSchema, runStatusSchema } from '../domain/run-status';
import { readPayloads } from '../evidence/payloads';
import type { Prisma } from '../platform/generated/client';
import { withheldFrom } from './find';
import { runStateSchema } from './machine/state';

const EXCERPT_LENGTH = 200;
/** Counting stops here, so that a filter over millions of runs stays quick. */
const COUNT_LIMIT = 10_000;

const instant = z.iso.datetime({ offset: true });
const cursorSchema = z.tuple([instant, z.uuid()]);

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
  from: instant.optional(),
  to: instant.optional(),
  cursor: z
    .string()
    .refine(
      (cursor) => cursorSchema.safeParse(cursor.split('_')).success,
      'must be a nextCursor of this list',
    )
    .optional(),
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
  /** On the first page: how many runs match. `more` means at least that many. */
  total: z.object({ count: z.int(), more: z.boolean() }).nullable(),
});

function matching({ principal }: Caller, query: RunQuery): Prisma.RunWhereInput[] {
  const { status, reason, teamId, principalId, shape, origin, agentId, useCase, from, to, caseId } = query;
  const [gte, lte] = [query.minUsd, query.maxUsd].map((usd) => (usd === undefined ? usd : toMicros(usd)));
  return [
    visibleRuns(principal),
    {
      status,
      reason,
      teamId,
      principalId,
      shape,
      origin,
      caseId,
      useCaseKey: useCase,
      spentMicros: { gte, lte },
    },
    { createdAt: { gte: from, lt: to }, calls: agentId ? { some: { agentId } } : undefined },
  ];
}

function before(cursor: string | undefined): Prisma.RunWhereInput {
  if (!cursor) return {};
  const [at, id] = cursor.split('_');
  return { createdAt: { lte: at }, OR: [{ createdAt: { lt: at } }, { id: { lt: id } }] };
}

export async function listRuns(caller: Caller, query: RunQuery): Promise<z.infer<typeof runPageSchema>> {
  demand(caller, 'runs.read');
  const { db, keys } = caller.platform;
  const filters = matching(caller, query);
  const rows = await db.run.findMany({
    where: { AND: [...filters, before(query.cursor)] },
    orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
    take: query.limit + 1,
    include: { principal: { select: { name: true } }, team: { select: { name: true } } },
  });
  const runs = rows.slice(0, query.limit);
  const last = rows.length > runs.length ? runs.at(-1) : undefined;
  const count =
    last && !query.cursor ? await db.run.count({ where: { AND: filters }, take: COUNT_LIMIT }) : runs.length;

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
    nextCursor: last ? `${last.createdAt.toISOString()}_${last.id}` : null,
    total: query.cursor ? null : { count, more: count === COUNT_LIMIT },
  };
}
