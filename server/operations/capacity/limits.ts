import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { readBudgets } from '../../budget/in-force';
import { openCallsAllowed } from '../../calls/bulkhead';
import { budgetName } from '../../domain/budget';
import { MINUTE_MS } from '../../domain/durations';
import { notFound } from '../../domain/errors';
import { groupBy } from '../../domain/group-by';
import { plainText } from '../../domain/json';
import { SPEND } from '../../insights/costs/rollups';
import { sum } from '../../insights/rollups';
import type { Platform } from '../../platform/platform';
import { registryView } from '../../registry/view';
import { readProcesses } from '../health/processes';
import { namesOf } from '../subjects';
import type { Measured } from './measured';

export const measureSchema = z.enum(['open_calls', 'tokens_a_minute', 'calls_a_minute']);
type Measure = z.infer<typeof measureSchema>;

export const statedLimitSchema = z.object({
  /** `open_calls` is of an agent or a tool server, and the others are of a model route. */
  measure: measureSchema,
  targetId: plainText(100).min(1),
  /** Null removes it. */
  amount: z.int().min(1).max(2_000_000_000).nullable(),
});

/** Something that can run out, other than reviewers. */
export interface Resource {
  kind: 'agent' | 'model';
  id: string;
  name: string;
  measure: Measure;
  /** Null when nobody knows it. */
  limit: number | null;
  basis: 'stated' | 'signalbox' | 'rate_limit' | 'unknown';
  /** By use case, what the measured runs used in all. Of open calls, that is in minutes. */
  used: [useCaseKey: string, amount: number][];
}

export async function stateLimit(
  caller: Caller,
  limit: z.infer<typeof statedLimitSchema>,
): Promise<z.infer<typeof statedLimitSchema>> {
  demand(caller, 'stops.manage');
  const { amount, ...id } = limit;
  const kind = id.measure === 'open_calls' ? 'agent' : 'route';
  if (amount !== null && !(await namesOf(caller.platform, kind)).has(id.targetId)) throw notFound(kind);
  return command(caller, 'stops.manage', async (tx) => {
    if (amount === null) await tx.db.statedLimit.deleteMany({ where: id });
    else
      await tx.db.statedLimit.upsert({
        where: { measure_targetId: id },
        create: { amount, ...id },
        update: { amount },
      });
    return {
      result: limit,
      event: await tx.record('capacity:limits', { type: 'limit.stated', data: limit }),
    };
  });
}

async function rateLimits(platform: Platform, { span }: Measured): Promise<Resource[]> {
  const budgets = (await readBudgets(platform.db)).filter(({ period }) => period === 'minute');
  if (budgets.length === 0) return [];
  const spend = await sum(platform, SPEND, {
    spans: [span],
    by: budgets.some(({ scope }) => scope === 'agent')
      ? ['teamId', 'useCaseKey', 'agentId']
      : ['teamId', 'useCaseKey'],
    measures: ['tokens', 'calls'],
    where: { source: ['run'] },
  });
  return budgets.flatMap((budget) => {
    const field = ({ team: 'teamId', use_case: 'useCaseKey', agent: 'agentId' } as const)[budget.scope];
    const rows = spend.filter((row) => row[field] === budget.targetId);
    const name = budgetName(budget).replace(/^r/, 'R');
    const resource = (measure: Measure, limit: number | null, of: 'tokens' | 'calls'): Resource[] => {
      const kind = of === 'calls' && budget.scope === 'agent' ? 'agent' : 'model';
      const used = rows.map((row): [string, number] => [row.useCaseKey, row[of]]);
      return limit === null ? [] : [{ kind, id: budget.id, name, measure, limit, basis: 'rate_limit', used }];
    };
    return [
      ...resource('tokens_a_minute', budget.limitTokens, 'tokens'),
      ...resource('calls_a_minute', budget.limitCalls, 'calls'),
    ];
  });
}

/** Every agent, route and rate limit that the measured runs drew on. */
export async function readResources(platform: Platform, measured: Measured): Promise<Resource[]> {
  const { db } = platform;
  const stated = new Map(
    (await db.statedLimit.findMany()).map((row) => [`${row.measure} ${row.targetId}`, row.amount]),
  );
  const workers = (await readProcesses(db)).flatMap(({ slots, lost }) =>
    slots === null || lost ? [] : slots,
  );
  const ownLimit = (workers.length > 0 ? workers : [platform.config.runSlots])
    .map(openCallsAllowed)
    .reduce((all, limit) => all + limit);
  const { byId } = await registryView(platform);
  const names = await namesOf(platform, 'agent');

  const agents = [...groupBy(measured.calls, ({ capabilityId }) => byId.get(capabilityId)?.agentId)].map(
    ([id, rows]): Resource => {
      const limit = Math.min(stated.get(`open_calls ${id}`) ?? Infinity, ownLimit);
      return {
        kind: 'agent',
        id,
        name: names.get(id) ?? id,
        measure: 'open_calls',
        limit,
        basis: limit === stated.get(`open_calls ${id}`) ? 'stated' : 'signalbox',
        used: rows.map(({ useCaseKey, latencyMs }) => [useCaseKey, latencyMs / MINUTE_MS]),
      };
    },
  );
  const routes = [...groupBy(measured.models, ({ route }) => route)].flatMap(([id, rows]) =>
    (['tokens', 'calls'] as const).map((of): Resource => {
      const measure = `${of}_a_minute` as const;
      const limit = stated.get(`${measure} ${id}`) ?? null;
      const used = rows.map((row): [string, number] => [row.useCaseKey, row[of]]);
      return {
        kind: 'model',
        id,
        name: id,
        measure,
        limit,
        basis: limit === null ? 'unknown' : 'stated',
        used,
      };
    }),
  );
  return [...agents, ...routes, ...(await rateLimits(platform, measured))];
}
