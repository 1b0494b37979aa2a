import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { notFound } from '../../domain/errors';
import { reasonCodeSchema } from '../../domain/review';
import { can } from '../../domain/roles';
import { Prisma } from '../../platform/generated/client';
import { oversightSql } from '../people/eligibility';
import { currentQueues } from '../queues/configuration';

export const backlogKeySchema = z.object({ agentId: z.uuid(), reason: reasonCodeSchema });

export const backlogEntrySchema = backlogKeySchema.extend({
  agentName: z.string(),
  isToolServer: z.boolean(),
  skillNames: z.array(z.string()),
  /** Cases since the group was last marked as dealt with. */
  open: z.int(),
  edited: z.int(),
  rejected: z.int(),
  lastAt: z.string(),
});

/** Overseers see the cases of their queues. Owners see those about their own agents, as counts only. */
async function backlogScope(caller: Caller): Promise<Prisma.Sql> {
  const { principal, platform } = caller;
  const owns = can(principal, 'agents.manage');
  if (!owns) demand(caller, 'reviews.oversee');
  const overseen = can(principal, 'reviews.oversee')
    ? oversightSql(principal, await currentQueues(platform))
    : Prisma.sql`FALSE`;
  return Prisma.sql`(${overseen} OR r."agentId" IN (SELECT id FROM "Agent" WHERE "teamId" = ANY(${owns ? principal.teamIds : []}::uuid[])))`;
}

/** Edits and rejections by agent and reason, those with the most open cases first. */
export async function listBacklog(caller: Caller): Promise<z.infer<typeof backlogEntrySchema>[]> {
  const scope = await backlogScope(caller);
  const rows = await caller.platform.db.$queryRaw<{ lastAt: Date }[]>`
    SELECT r."agentId", a.name AS "agentName", r."reasonCode" AS reason, array_agg(DISTINCT c.name) AS "skillNames",
      bool_or(a.kind = 'tool_server') AS "isToolServer",
      sum(open)::int AS open, sum(edited)::int AS edited, sum(rejected)::int AS rejected, max(at) AS "lastAt"
    FROM (
      SELECT "agentId", "reasonCode", "capabilityId", count(*) FILTER (WHERE "resolvedAt" IS NULL) AS open,
        count(*) FILTER (WHERE label = 'edited') AS edited, count(*) FILTER (WHERE label = 'rejected') AS rejected, max(at) AS at
      FROM "FeedbackCase" r WHERE ${scope} GROUP BY 1, 2, 3
    ) r JOIN "Agent" a ON a.id = r."agentId" JOIN "Capability" c ON c.id = r."capabilityId"
    GROUP BY 1, 2, 3 ORDER BY open DESC, "lastAt" DESC LIMIT 200`;
  return rows.map((row) => backlogEntrySchema.parse({ ...row, lastAt: row.lastAt.toISOString() }));
}

/** Marks a group as dealt with. Its cases stay in the evaluation set, and a new case opens it again. */
export async function resolveBacklog(
  caller: Caller,
  { agentId, reason }: z.infer<typeof backlogKeySchema>,
): Promise<{ count: number }> {
  const scope = await backlogScope(caller);
  return command(
    caller,
    can(caller.principal, 'agents.manage') ? 'agents.manage' : 'queues.manage',
    async (tx) => {
      const count = await tx.db.$executeRaw`
      UPDATE "FeedbackCase" r SET "resolvedAt" = ${tx.now}
      WHERE "agentId" = ${agentId}::uuid AND "reasonCode" = ${reason} AND "resolvedAt" IS NULL AND ${scope}`;
      if (count === 0) throw notFound('open group of cases');
      tx.hint('reviews');
      return {
        result: { count },
        event: await tx.record(`feedback:${agentId}`, { type: 'feedback.resolved', data: { reason, count } }),
      };
    },
  );
}
