import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { visibleAgents } from '../access/visibility';
import { bestHealth, healthSchema, versionStatusSchema } from '../domain/agent-health';
import { groupBy } from '../domain/group-by';
import { plainText } from '../domain/json';
import { toUsd } from '../domain/money';
import { isAgentStopped } from '../domain/stop-switch';
import type { Prisma } from '../platform/generated/client';
import { escapeLike } from '../platform/like';
import { activeStops } from '../policy/stop-switches';
import { findCapabilities, scoreSchema } from '../registry/discovery/find';
import { pooled, reputationSchema } from '../registry/reputation/score';
import { reputationView } from '../registry/reputation/view';
import { registryView } from '../registry/view';
import { rangeFields, resolveRange } from './range';
import { USAGE, sum } from './rollups';

const PAGE = 30;
const NEAR_MISSES = 3;

export const catalogQuerySchema = z.object({
  q: plainText(1000).default(''),
  teamId: z.uuid().optional(),
  zone: rangeFields().zone,
  /** The id of the last agent of the page before. */
  cursor: z.uuid().nullish(),
});

const rowSchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  teamName: z.string(),
  /** That of its most alive version. */
  status: versionStatusSchema,
  health: healthSchema,
  /** A stop switch forbids every call to it. */
  stopped: z.boolean(),
  /** The riskiest of its skills. */
  tier: z.number(),
  reputation: reputationSchema.pick({ score: true, samples: true, meanLatencyMs: true }),
  /** The mean of its calls, or before there are any, its lowest price. */
  costUsd: z.number().nullable(),
  /** For each of the last 30 days. */
  calls: z.array(z.number()),
  /** Present when it was found by what it does rather than by its name. */
  found: scoreSchema.extend({ skillName: z.string() }).optional(),
});
type Row = z.infer<typeof rowSchema>;

export const catalogSchema = z.object({ items: z.array(rowSchema), nextCursor: z.string().nullable() });

const BY_NAME: Prisma.AgentOrderByWithRelationInput[] = [{ name: 'asc' }, { id: 'asc' }];

async function describe({ platform }: Caller, ids: string[], zone: string): Promise<Row[]> {
  const { periodSpans: spans } = resolveRange({ zone }, Date.now());
  const [agents, usage, registry, reputationOf, stops] = await Promise.all([
    platform.db.agent.findMany({
      where: { id: { in: ids } },
      select: { id: true, name: true, description: true, team: true, capabilities: { select: { id: true } } },
    }),
    sum(platform, USAGE, { spans, by: ['agentId'], measures: ['calls'], where: { agentId: ids } }),
    registryView(platform),
    reputationView(platform),
    activeStops(platform),
  ]);
  const usageOf = groupBy(usage, ({ agentId }) => agentId);
  return agents
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map(({ team, capabilities, ...agent }) => {
      const skills = capabilities.flatMap(({ id }) => registry.listed.get(id) ?? []);
      const standings = skills.flatMap(({ versionId }) => registry.standing.get(versionId) ?? []);
      const prices = skills.flatMap(({ priceMicros }) => priceMicros ?? []);
      const { meanCostMicros, ...reputation } = pooled(skills.map(({ id }) => reputationOf(id)));
      const costMicros = meanCostMicros ?? (prices.length > 0 ? Math.min(...prices) : null);
      return {
        ...agent,
        teamName: team.name,
        status:
          versionStatusSchema.options.find((status) => standings.some((one) => one.status === status)) ??
          'retired',
        health: bestHealth(standings.map(({ health }) => ({ state: health }))),
        stopped: isAgentStopped(stops, agent.id),
        tier: Math.max(1, ...skills.map(({ tier }) => tier)),
        reputation,
        costUsd: costMicros === null ? null : toUsd(costMicros),
        calls: spans.map((_, span) => usageOf.get(agent.id)?.find((row) => row.span === span)?.calls ?? 0),
      };
    });
}

async function search(
  caller: Caller,
  where: Prisma.AgentWhereInput,
  { q, teamId, zone }: z.infer<typeof catalogQuerySchema>,
): Promise<Row[]> {
  const literal = escapeLike(q);
  const named = (name: Prisma.StringFilter): Promise<{ id: string }[]> =>
    caller.platform.db.agent.findMany({
      where: { AND: [where, { name: { ...name, mode: 'insensitive' } }] },
      select: { id: true },
      orderBy: BY_NAME,
      take: PAGE,
    });
  const [exact, partial, { fits, items }] = await Promise.all([
    named({ equals: literal }),
    named({ contains: literal }),
    findCapabilities(caller.platform, caller.principal, {
      text: q,
      limit: 2 * PAGE,
      teamId,
      evenIfOpen: true,
    }),
  ]);
  const byName = [...exact, ...partial].map(({ id }) => id);
  const bySkill = fits || byName.length > 0 ? items.filter((item) => item.fits) : items.slice(0, NEAR_MISSES);
  const ids = [...new Set([...byName, ...bySkill.map(({ capability }) => capability.agentId)])].slice(
    0,
    PAGE,
  );
  return (await describe(caller, ids, zone)).map((row) => {
    const best = byName.includes(row.id)
      ? undefined
      : bySkill.find(({ capability }) => capability.agentId === row.id);
    return { ...row, found: best && { ...best, skillName: best.capability.name } };
  });
}

/** By name; or with `q`, exact names first, then names that hold it, then by what the agents do. */
export async function readCatalog(
  caller: Caller,
  query: z.infer<typeof catalogQuerySchema>,
): Promise<z.infer<typeof catalogSchema>> {
  demand(caller, 'agents.read');
  const { db } = caller.platform;
  const where = { AND: [visibleAgents(caller.principal), { teamId: query.teamId }] };
  if (query.q) return { items: await search(caller, where, query), nextCursor: null };

  const last = query.cursor && (await db.agent.findFirst({ where: { ...where, id: query.cursor } }));
  const agents = await db.agent.findMany({
    where: {
      ...where,
      ...(last && { OR: [{ name: { gt: last.name } }, { name: last.name, id: { gt: last.id } }] }),
    },
    select: { id: true },
    orderBy: BY_NAME,
    take: PAGE + 1,
  });
  const ids = agents.slice(0, PAGE).map(({ id }) => id);
  return {
    items: await describe(caller, ids, query.zone),
    nextCursor: agents.length > PAGE ? (ids.at(-1) ?? null) : null,
  };
}
