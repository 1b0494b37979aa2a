import { z } from 'zod';
import { bestHealth, type Health } from '../../domain/agent-health';
import { stopOn } from '../../domain/stop-switch';
import type { Platform } from '../../platform/platform';
import { activeStops } from '../../policy/stop-switches';
import { registryView, type Registry } from '../../registry/view';
import { ratioOf } from '../signals/totals';
import { namesOf } from '../subjects';
import type { CallTotals, ModelTotals } from './measure';

/** Fewer failures than this say nothing, whatever their share. */
const LEAST_FAILURES = 3;
const CONDITIONS = ['down', 'failing', 'degraded', 'stopped', 'pinned', 'healthy', 'idle'] as const;
type Condition = (typeof CONDITIONS)[number];

const rate = z.number().nullable();

/** One agent, tool or model route. */
export const providerSchema = z.object({
  id: z.string(),
  name: z.string(),
  condition: z.enum(CONDITIONS),
  calls: z.int(),
  failureRate: rate,
  meanLatencyMs: rate,
  handoffFailureRate: rate,
  guardrailRate: rate,
});
export type Provider = z.infer<typeof providerSchema>;

type Traffic = Pick<CallTotals, 'calls' | 'failures' | 'latencyMs'>;
const NO_TRAFFIC: Traffic = { calls: 0, failures: 0, latencyMs: 0 };

export const handoffFailureRate = ({ brokenHandoffs, calls, refused }: CallTotals): number | null =>
  ratioOf(brokenHandoffs, calls + refused);

function conditionOf({ calls, failures }: Traffic): Condition {
  if (calls === 0) return 'idle';
  if (failures < LEAST_FAILURES || failures < calls * 0.1) return 'healthy';
  return failures < calls * 0.5 ? 'degraded' : 'failing';
}

function provider(
  [id, name]: [string, string],
  known: Condition | undefined,
  {
    sent,
    models,
    traffic = sent ?? NO_TRAFFIC,
  }: { sent?: CallTotals; models?: ModelTotals; traffic?: Traffic },
): Provider {
  return {
    id,
    name,
    condition: known ?? conditionOf(traffic),
    calls: traffic.calls,
    failureRate: ratioOf(traffic.failures, traffic.calls),
    meanLatencyMs: ratioOf(traffic.latencyMs, traffic.calls),
    handoffFailureRate: sent ? handoffFailureRate(sent) : null,
    guardrailRate: models ? ratioOf(models.triggers, models.requests) : null,
  };
}

const worstFirst = (a: Provider, b: Provider): number =>
  CONDITIONS.indexOf(a.condition) - CONDITIONS.indexOf(b.condition) ||
  b.calls - a.calls ||
  a.name.localeCompare(b.name);

/** By agent, the breakers of the instances of its versions in service. */
export function instancesByAgent({ listed, instances }: Registry): Map<string, { state: Health }[]> {
  const versions = new Map(
    [...listed.values()].flatMap(({ tool, versionId, agentId }) => (tool ? [] : [[versionId, agentId]])),
  );
  const byAgent = new Map<string, { state: Health }[]>();
  for (const [versionId, agentId] of versions)
    byAgent.set(agentId, [...(byAgent.get(agentId) ?? []), ...(instances.get(versionId) ?? [])]);
  return byAgent;
}

function byBreakers(instances: { state: Health }[]): Condition | undefined {
  if (bestHealth(instances) === 'open') return 'down';
  return instances.some(({ state }) => state !== 'healthy') ? 'degraded' : undefined;
}

/** Every agent, tool and route in service, the worst first. */
export async function readProviders(
  platform: Platform,
  calls: { byAgent: Map<string, CallTotals>; byTool: Map<string, CallTotals> },
  models: { byAgent: Map<string, ModelTotals>; byRoute: Map<string, ModelTotals> },
): Promise<Record<'agents' | 'tools' | 'routes', Provider[]>> {
  const [registry, stops] = [await registryView(platform), await activeStops(platform)];
  const names = await namesOf(platform, 'agent');
  const agents = [...instancesByAgent(registry)].map(([id, instances]) =>
    provider([id, names.get(id) ?? id], stopOn(stops, 'agent', id) ? 'stopped' : byBreakers(instances), {
      sent: calls.byAgent.get(id),
      models: models.byAgent.get(id),
    }),
  );
  const accepted = await platform.db.tool.findMany({
    where: { versions: { some: {} }, server: { removedAt: null } },
    select: { id: true, key: true, offeredDigest: true, server: { select: { id: true, listError: true } } },
  });
  const tools = accepted.map(({ id, key, offeredDigest, server }) => {
    const stopped = stopOn(stops, 'tool', id) || stopOn(stops, 'agent', server.id);
    const down = server.listError || !offeredDigest ? 'down' : undefined;
    return provider([id, key], stopped ? 'stopped' : down, { sent: calls.byTool.get(id) });
  });
  const routes = [...(await namesOf(platform, 'route'))].map(([key, name]) => {
    const traffic = models.byRoute.get(key);
    const pinned =
      stopOn(stops, 'pin', key) && conditionOf(traffic ?? NO_TRAFFIC) !== 'failing' ? 'pinned' : undefined;
    return provider([key, name], stopOn(stops, 'route', key) ? 'stopped' : pinned, {
      traffic,
      models: traffic,
    });
  });
  return { agents: agents.sort(worstFirst), tools: tools.sort(worstFirst), routes: routes.sort(worstFirst) };
}
