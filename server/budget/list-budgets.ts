import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { budgetScopeSchema, periodSchema } from '../domain/budget';
import { toUsd } from '../domain/money';
import { can } from '../domain/roles';
import { burnOf } from './burn';
import { readBudgets, type Budget } from './in-force';

/** Before this much of a period has passed, its pace says little about its end. */
const SETTLED_SHARE = 0.05;

export const budgetSummarySchema = z.object({
  id: z.string(),
  scope: budgetScopeSchema,
  targetId: z.string(),
  targetName: z.string(),
  period: periodSchema,
  zone: z.string(),
  limitUsd: z.number().nullable(),
  limitTokens: z.number().nullable(),
  limitCalls: z.number().nullable(),
  warnPercent: z.number(),
  spentUsd: z.number(),
  heldUsd: z.number(),
  tokens: z.number(),
  calls: z.number(),
  share: z.number(),
  state: z.enum(['ok', 'warning', 'refusing']),
  startedAt: z.string(),
  resetsAt: z.string(),
  /** When it will be spent at this period's pace; null when it will last. */
  runsOutAt: z.string().nullable(),
});

async function visibleBudgets({ platform: { db }, principal }: Caller): Promise<Budget[]> {
  const budgets = await readBudgets(db);
  if (can(principal, 'runs.read_all')) return budgets;
  const ids = budgets.filter(({ scope }) => scope === 'agent').map(({ targetId }) => targetId);
  const agents = await db.agent.findMany({ where: { id: { in: ids }, teamId: { in: principal.teamIds } } });
  const own = { team: principal.teamIds, agent: agents.map(({ id }) => id), use_case: principal.useCaseKeys };
  return budgets.filter(({ scope, targetId }) => own[scope].includes(targetId));
}

export async function listBudgets(caller: Caller): Promise<z.infer<typeof budgetSummarySchema>[]> {
  demand(caller, 'costs.read');
  const now = Date.now();
  const burns = await burnOf(caller.platform.db, await visibleBudgets(caller), now);
  return burns.map(({ window: { budget, start, end }, used, heldMicros, share, state }) => {
    const { limitMicros, ...settings } = budget;
    const runsOutAt = start + (now - start) / share;
    const forecast = budget.period !== 'minute' && share < 1 && now - start > SETTLED_SHARE * (end - start);
    return {
      ...settings,
      share,
      state,
      tokens: used.tokens,
      calls: used.calls,
      limitUsd: limitMicros === null ? null : toUsd(limitMicros),
      spentUsd: toUsd(used.micros),
      heldUsd: toUsd(heldMicros),
      startedAt: new Date(start).toISOString(),
      resetsAt: new Date(end).toISOString(),
      runsOutAt: forecast && runsOutAt < end ? new Date(runsOutAt).toISOString() : null,
    };
  });
}
