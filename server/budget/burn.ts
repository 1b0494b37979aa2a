import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { budgetScopeSchema, periodSchema } from '../domain/budget';
import { toUsd } from '../domain/money';
import { can } from '../domain/roles';
import type { Db } from '../platform/database';
import { readBudgets, windowOf, type Budget, type Window } from './in-force';

/** Before this much of a period has passed, its pace says little about its end. */
const SETTLED_SHARE = 0.05;

export interface Burn {
  window: Window;
  used: { micros: number; tokens: number; calls: number };
  heldMicros: number;
  /** The largest share that it has used of any of its limits. */
  share: number;
  state: 'ok' | 'warning' | 'refusing';
  told: number;
}

export async function burnOf(db: Db, budgets: Budget[], now: number): Promise<Burn[]> {
  const windows = budgets.map((budget) => windowOf(budget, now));
  const rows = await db.account.findMany({ where: { id: { in: windows.map(({ limit }) => limit.id) } } });
  const accounts = new Map(rows.map((row) => [row.id, row]));
  return windows.map((window) => {
    const {
      micros = 0,
      tokens = 0,
      calls = 0,
      heldMicros = 0,
      told = 0,
      refused,
    } = accounts.get(window.limit.id) ?? {};
    const used = { micros: Number(micros), tokens: Number(tokens), calls };
    const shares = (['micros', 'tokens', 'calls'] as const).map((unit) => {
      const limit = window.limit[unit];
      return limit === null ? 0 : limit === 0 ? 1 : used[unit] / limit;
    });
    const share = Math.max(...shares);
    const near = share * 100 >= window.budget.warnPercent;
    const state = refused || share >= 1 ? 'refusing' : near ? 'warning' : 'ok';
    return { window, used, heldMicros: Number(heldMicros), share, state, told };
  });
}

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
