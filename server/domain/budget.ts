import { z } from 'zod';
import { usdSchema } from './money';
import { zoneSchema } from './time-of-day';

export const budgetScopeSchema = z.enum(['team', 'use_case', 'agent']);
export type BudgetScope = z.infer<typeof budgetScopeSchema>;

export const periodSchema = z.enum(['minute', 'day', 'month']);
export type Period = z.infer<typeof periodSchema>;

/** All of a budget but whose it is. */
export const budgetTermsSchema = z.object({
  period: periodSchema,
  zone: zoneSchema.default('UTC'),
  limitUsd: usdSchema.nullable().default(null),
  limitTokens: z.int().min(0).max(1e15).nullable().default(null),
  limitCalls: z.int().min(0).max(1e9).nullable().default(null),
  warnPercent: z.int().min(1).max(100).default(80),
});

const KINDS: Record<Period, string> = { minute: 'rate limit', day: 'daily budget', month: 'monthly budget' };
export const SCOPE_NAMES: Record<BudgetScope, string> = {
  team: 'team',
  use_case: 'use case',
  agent: 'agent',
};

/** Such as: daily budget of the team “Support”. */
export function budgetName(budget: { scope: BudgetScope; period: Period; targetName: string }): string {
  return `${KINDS[budget.period]} of the ${SCOPE_NAMES[budget.scope]} “${budget.targetName}”`;
}
