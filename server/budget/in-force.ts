import { DateTime } from 'luxon';
import { budgetName, budgetScopeSchema, periodSchema, type BudgetScope, type Period } from '../domain/budget';
import { DAY_MS } from '../domain/durations';
import { groupBy } from '../domain/group-by';
import { formatUsd, toUsd, type Micros } from '../domain/money';
import type { Db } from '../platform/database';
import type { Platform } from '../platform/platform';
import { view } from '../platform/view';
import type { Limit, Shortfall } from './ledger';

/** An account outlives its period, because a call that began in it may still be under way. */
const KEPT_AFTER_MS = DAY_MS;

export interface Budget {
  id: string;
  scope: BudgetScope;
  targetId: string;
  targetName: string;
  period: Period;
  zone: string;
  limitMicros: Micros | null;
  limitTokens: number | null;
  limitCalls: number | null;
  warnPercent: number;
}

/** One period of a budget. */
export interface Window {
  budget: Budget;
  start: number;
  end: number;
  limit: Limit;
}

/** Whose budgets a call counts against. */
export interface Spender {
  teamId: string;
  useCaseKey: string;
  agentId: string | null;
}

export async function readBudgets(db: Db): Promise<Budget[]> {
  const rows = await db.$queryRaw<Budget[]>`
    SELECT b.id, scope, "targetId", period, zone, "limitMicros"::float8, "limitTokens"::float8, "limitCalls",
      "warnPercent",
      coalesce(CASE scope
        WHEN 'team' THEN (SELECT name FROM "Team" WHERE id = "targetId"::uuid)
        WHEN 'agent' THEN (SELECT name FROM "Agent" WHERE id = "targetId"::uuid)
        ELSE (SELECT body->>'name' FROM "Configuration" WHERE kind = 'use_case' AND key = "targetId"
              ORDER BY version DESC LIMIT 1)
      END, initcap("targetId")) AS "targetName"
    FROM "Budget" b ORDER BY b.id`;
  return rows.map((row) => ({
    ...row,
    scope: budgetScopeSchema.parse(row.scope),
    period: periodSchema.parse(row.period),
  }));
}

export function windowOf(budget: Budget, now: number): Window {
  const { id, period, zone } = budget;
  const first = DateTime.fromMillis(now, { zone }).startOf(period);
  const [start, end] = [
    first.toMillis(),
    first
      .plus({ [period]: 1 })
      .startOf(period)
      .toMillis(),
  ];
  const limit = {
    id: `budget:${id}:${start}`,
    micros: budget.limitMicros,
    tokens: budget.limitTokens,
    calls: budget.limitCalls,
    keepUntil: new Date(end + KEPT_AFTER_MS).toISOString(),
  };
  return { budget, start, end, limit };
}

/** By scope and target. Each keeps the window that it was last asked for, as time zones are slow to work out. */
export const budgetsView = view('budgets', async ({ db }) => {
  const kept = (await readBudgets(db)).map((budget): { budget: Budget; window?: Window } => ({ budget }));
  return groupBy(kept, ({ budget }) => `${budget.scope}:${budget.targetId}`);
});

export async function windowsFor(platform: Platform, spender: Spender, now: number): Promise<Window[]> {
  const byTarget = await budgetsView(platform);
  if (byTarget.size === 0) return [];
  return [`team:${spender.teamId}`, `use_case:${spender.useCaseKey}`, `agent:${spender.agentId}`]
    .flatMap((target) => byTarget.get(target) ?? [])
    .map((entry) => {
      if (!entry.window || now < entry.window.start || now >= entry.window.end)
        entry.window = windowOf(entry.budget, now);
      return entry.window;
    });
}

export function describeShortfall({ of, needed, left }: Shortfall): string {
  if (of === 'calls') return 'has no calls left';
  const amount = (count: number): string =>
    of === 'micros' ? formatUsd(toUsd(count)) : `${count.toLocaleString('en-US')} tokens`;
  return `has ${amount(left)} left, and this call needs up to ${amount(needed)}`;
}

export function describeReset({ budget, end }: Window): string {
  const time = DateTime.fromMillis(end, { zone: budget.zone, locale: 'en' });
  return `It resets on ${time.toFormat("d LLLL yyyy 'at' HH:mm")} ${budget.zone}.`;
}

export interface BudgetRefusal {
  reason: 'over_budget' | 'rate_limited';
  message: string;
  resetsAt: number;
  budgetId: string;
}

/** Null when the account that fell short is not one of these budgets'. */
export function refusalBy(windows: Window[], shortfall: Shortfall): BudgetRefusal | null {
  const window = windows.find(({ limit }) => limit.id === shortfall.account);
  if (!window) return null;
  return {
    reason: window.budget.period === 'minute' ? 'rate_limited' : 'over_budget',
    message: `The ${budgetName(window.budget)} ${describeShortfall(shortfall)}. ${describeReset(window)}`,
    resetsAt: window.end,
    budgetId: window.budget.id,
  };
}
