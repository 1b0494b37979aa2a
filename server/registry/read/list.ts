import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { visibleAgents } from '../../access/visibility';
import { bestHealth, healthSchema } from '../../domain/agent-health';
import { plainText } from '../../domain/json';
import { Prisma } from '../../platform/generated/client';
import { escapeLike } from '../../platform/like';

const IN_SERVICE = {
  status: { not: 'retired' },
  capabilities: { some: { withdrawn: false } },
} satisfies Prisma.AgentVersionWhereInput;

const FILTERS = {
  in_service: { versions: { some: IN_SERVICE } },
  unhealthy: { versions: { some: { ...IN_SERVICE, instances: { some: { state: { not: 'healthy' } } } } } },
  changed: { versions: { some: { pending: { not: Prisma.DbNull } } } },
  retired: { versions: { none: IN_SERVICE } },
} satisfies Record<string, Prisma.AgentWhereInput>;

export const agentQuerySchema = z.object({
  show: z.enum(['in_service', 'unhealthy', 'changed', 'retired']).default('in_service'),
  name: plainText(200).optional().describe('Part of the name'),
  limit: z.int().min(1).max(500).default(200),
  cursor: z.uuid().optional(),
});

export const agentListSchema = z.object({
  items: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      teamName: z.string(),
      health: healthSchema,
      skills: z.array(z.object({ id: z.string(), key: z.string(), name: z.string() })),
      instances: z.array(z.object({ id: z.string(), state: healthSchema })),
    }),
  ),
  nextCursor: z.string().nullable(),
});

/** In the order of registration. */
export async function listAgents(
  caller: Caller,
  { show, name, limit, cursor }: z.infer<typeof agentQuerySchema>,
): Promise<z.infer<typeof agentListSchema>> {
  demand(caller, 'agents.read');
  const named = name ? { name: { contains: escapeLike(name), mode: 'insensitive' as const } } : {};
  const rows = await caller.platform.db.agent.findMany({
    where: { AND: [visibleAgents(caller.principal), FILTERS[show], named, { id: { gt: cursor } }] },
    select: {
      id: true,
      name: true,
      team: { select: { name: true } },
      versions: {
        where: IN_SERVICE,
        select: {
          instances: { select: { id: true, state: true }, orderBy: { id: 'asc' } },
          capabilities: { where: { withdrawn: false }, select: { id: true, key: true, name: true } },
        },
      },
    },
    orderBy: { id: 'asc' },
    take: limit + 1,
  });
  const items = rows.slice(0, limit).map((row) => {
    const instances = row.versions.flatMap((version) => version.instances);
    const skills = row.versions.flatMap((version) => version.capabilities);
    return {
      id: row.id,
      name: row.name,
      teamName: row.team.name,
      health: bestHealth(instances),
      skills,
      instances,
    };
  });
  return { items, nextCursor: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}
