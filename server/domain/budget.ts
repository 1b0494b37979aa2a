import { z } from 'zod';

export const budgetScopeSchema = z.enum(['team', 'use_case', 'agent']);
export type BudgetScope = z.infer<typeof budgetScopeSchema>;

export const periodSchema = z.enum(['minute', 'day', 'month']);
export type Period = z.infer<typeof periodSchema>;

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
