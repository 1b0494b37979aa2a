import { z } from 'zod';
import { alertRuleSchema } from '../../domain/alert-rule';
import { boundaryKeySchema } from '../../domain/boundary';
import { acknowledgeAlert, alertSchema, listAlerts } from '../../operations/alerts/answer';
import {
  listRules,
  listedRuleSchema,
  resetRule,
  ruleIdSchema,
  saveRule,
} from '../../operations/alerts/rules';
import { boundariesSchema, boundarySchema, listBoundaries, saveBoundary } from '../../operations/boundaries';
import { forecastSchema, readForecast, whatIfSchema } from '../../operations/capacity/forecast';
import { stateLimit, statedLimitSchema } from '../../operations/capacity/limits';
import { listSubjects, subjectQuerySchema } from '../../operations/containment/targets';
import { overviewQuerySchema, overviewSchema, readOverview } from '../../operations/health/overview';
import { byId, listOf, procedure, rest, router } from '../trpc';

export const operationsRouter = router({
  overview: procedure
    .meta(rest('GET', '/operations/health', 'The health of agents, tools, routes, workers and queues'))
    .input(overviewQuerySchema)
    .output(overviewSchema)
    .query(({ ctx, input }) => readOverview(ctx.caller, input)),
  subjects: procedure
    .input(subjectQuerySchema)
    .query(async ({ ctx, input }) => ({ items: await listSubjects(ctx.caller, input) })),

  alerts: procedure
    .meta(rest('GET', '/alerts', 'List the open alerts and the latest resolved ones'))
    .input(z.void())
    .output(listOf(alertSchema))
    .query(async ({ ctx }) => ({ items: await listAlerts(ctx.caller) })),
  acknowledge: procedure
    .meta(rest('POST', '/alerts/{id}/acknowledge', 'Say that an alert is in hand'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => acknowledgeAlert(ctx.caller, input.id)),
  rules: procedure
    .meta(rest('GET', '/alerts/rules', 'List the alert rules'))
    .input(z.void())
    .output(listOf(listedRuleSchema))
    .query(async ({ ctx }) => ({ items: await listRules(ctx.caller) })),
  saveRule: procedure
    .meta(rest('PUT', '/alerts/rules/{metric}', 'Save a metric’s rule, or an exception for one subject'))
    .input(alertRuleSchema)
    .output(ruleIdSchema)
    .mutation(({ ctx, input }) => saveRule(ctx.caller, input)),
  resetRule: procedure
    .meta(rest('DELETE', '/alerts/rules/{metric}', 'Put a default rule back, or remove an exception'))
    .input(ruleIdSchema)
    .output(ruleIdSchema)
    .mutation(({ ctx, input }) => resetRule(ctx.caller, input)),

  boundaries: procedure
    .meta(rest('GET', '/operations/boundaries', 'List the boundaries and their owners'))
    .input(z.void())
    .output(boundariesSchema)
    .query(({ ctx }) => listBoundaries(ctx.caller)),
  saveBoundary: procedure
    .meta(rest('PUT', '/operations/boundaries/{key}', 'Set a boundary’s owners and runbook'))
    .input(boundarySchema)
    .output(z.object({ key: boundaryKeySchema }))
    .mutation(({ ctx, input }) => saveBoundary(ctx.caller, input)),

  forecast: procedure
    .meta(
      rest(
        'GET',
        '/operations/capacity',
        'Forecast pressure and staffing at another volume or referral rate',
      ),
    )
    .input(whatIfSchema)
    .output(forecastSchema)
    .query(({ ctx, input }) => readForecast(ctx.caller, input)),
  stateLimit: procedure
    .meta(rest('PUT', '/operations/capacity/limits', 'Say what an agent or a model route can take'))
    .input(statedLimitSchema)
    .output(statedLimitSchema)
    .mutation(({ ctx, input }) => stateLimit(ctx.caller, input)),
});
