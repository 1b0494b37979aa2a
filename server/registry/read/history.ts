import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { visibleAgents } from '../../access/visibility';
import { healthCauseSchema, healthSchema, versionStatusSchema } from '../../domain/agent-health';
import { notFound } from '../../domain/errors';
import { eventBodySchema } from '../../domain/event';
import { agentStream } from '../ownership';

const PAGE = 20;
const HEALTH_CHANGED = 'instance.health_changed';

const moveSchema = z.object({
  instanceId: z.string(),
  from: healthSchema,
  to: healthSchema,
  cause: healthCauseSchema,
  succeeded: z.int().optional(),
  failed: z.int().optional(),
  throttled: z.int().optional(),
});

const statusChangeSchema = z.object({ versionIds: z.array(z.string()), status: versionStatusSchema });

export const historyQuerySchema = z.object({
  id: z.uuid(),
  of: z.enum(['breaker', 'changes']).default('breaker'),
  cursor: z
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .optional(),
});

export const historySchema = z.object({
  items: z.array(
    z.object({
      seq: z.int(),
      type: z.string(),
      at: z.string(),
      actorName: z.string(),
      move: moveSchema.nullable(),
      statusChange: statusChangeSchema.nullable(),
    }),
  ),
  nextCursor: z.int().nullable(),
});

/** The agent's stream of events, newest first: the moves of its breakers, or everything else. */
export async function agentHistory(
  caller: Caller,
  { id, of, cursor }: z.infer<typeof historyQuerySchema>,
): Promise<z.infer<typeof historySchema>> {
  demand(caller, 'agents.read');
  const { db } = caller.platform;
  if (!(await db.agent.count({ where: { id, ...visibleAgents(caller.principal) } }))) throw notFound('agent');
  const rows = await db.event.findMany({
    where: {
      stream: agentStream(id),
      seq: { lt: cursor },
      type: of === 'breaker' ? HEALTH_CHANGED : { not: HEALTH_CHANGED },
    },
    orderBy: { seq: 'desc' },
    take: PAGE + 1,
  });
  const events = rows.slice(0, PAGE).map((row) => eventBodySchema.parse(row.body));
  const names = await principalNames(
    db,
    events.map(({ actor }) => actor.id),
  );
  return {
    items: events.map(({ seq, type, at, actor, data }) => ({
      seq,
      type,
      at,
      actorName: names.get(actor.id) ?? 'Signalbox',
      move: type === HEALTH_CHANGED ? moveSchema.parse(data) : null,
      statusChange: type === 'agent.status_changed' ? statusChangeSchema.parse(data) : null,
    })),
    nextCursor: rows.length > PAGE ? (events.at(-1)?.seq ?? null) : null,
  };
}
