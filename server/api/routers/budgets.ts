import { z } from 'zod';
import { budgetSummarySchema, listBudgets } from '../../budget/list-budgets';
import { budgetInputSchema, removeBudget, saveBudget } from '../../budget/save-budget';
import { costReport, costsSchema } from '../../insights/costs/report';
import { rangeFields } from '../../insights/range';
import { byId, listOf, procedure, rest, router } from '../trpc';

export const budgetsRouter = router({
  list: procedure
    .meta(rest('GET', '/budgets', 'List budgets and rate limits, with what each has used'))
    .input(z.void())
    .output(listOf(budgetSummarySchema))
    .query(async ({ ctx }) => ({ items: await listBudgets(ctx.caller) })),
  save: procedure
    .meta(rest('PUT', '/budgets', 'Set the budget of a team, use case or agent for one kind of period'))
    .input(budgetInputSchema)
    .output(byId)
    .mutation(({ ctx, input }) => saveBudget(ctx.caller, input)),
  remove: procedure
    .meta(rest('DELETE', '/budgets/{id}', 'Remove a budget'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => removeBudget(ctx.caller, input.id)),
  costs: procedure
    .meta(rest('GET', '/costs', 'Spend by team, use case, agent and model'))
    .input(z.object(rangeFields()))
    .output(costsSchema)
    .query(({ ctx, input }) => costReport(ctx.caller, input)),
});
