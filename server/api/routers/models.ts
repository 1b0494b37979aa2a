import { z } from 'zod';
import { keyedRouteSchema, routeKeySchema } from '../../domain/model-route';
import { createModelKey, listModelKeys, modelKeySchema, revokeModelKey } from '../../models/keys';
import { modelsOverview, overviewSchema } from '../../models/setup/overview';
import { retireRoute, saveRoute } from '../../models/setup/save-route';
import {
  addUpstream,
  changeUpstream,
  newUpstreamSchema,
  removeUpstream,
  upstreamChangeSchema,
} from '../../models/setup/save-upstream';
import { testResultSchema, testUpstream } from '../../models/setup/test-upstream';
import { trialSchema, tryRoute } from '../../models/setup/try-route';
import { configurationKeySchema } from '../../domain/configuration-key';
import { plannerPromptSchema } from '../../domain/planner-prompt';
import { readPlannerPrompt, savePlannerPrompt } from '../../planning/model/prompt';
import { byId, listOf, procedure, rest, router } from '../trpc';

const byKey = z.object({ key: routeKeySchema });
const versioned = byKey.extend({ version: z.int() });

export const modelsRouter = router({
  overview: procedure
    .meta(rest('GET', '/models', 'List upstreams, routes and prices'))
    .input(z.void())
    .output(overviewSchema)
    .query(({ ctx }) => modelsOverview(ctx.caller)),

  addUpstream: procedure
    .meta(
      rest(
        'POST',
        '/models/upstreams',
        'Test and add an upstream, with default routes. A provider’s key is enough.',
      ),
    )
    .input(newUpstreamSchema)
    .output(byId.extend({ routes: z.array(z.string()) }))
    .mutation(({ ctx, input }) => addUpstream(ctx.caller, input)),
  changeUpstream: procedure
    .meta(rest('PATCH', '/models/upstreams/{id}', 'Change an upstream’s address, key or price overrides'))
    .input(upstreamChangeSchema)
    .output(byId)
    .mutation(({ ctx, input }) => changeUpstream(ctx.caller, input)),
  testUpstream: procedure
    .meta(rest('POST', '/models/upstreams/{id}/test', 'Test an upstream’s address and key'))
    .input(byId)
    .output(testResultSchema)
    .mutation(({ ctx, input }) => testUpstream(ctx.caller, input.id)),
  removeUpstream: procedure
    .meta(rest('DELETE', '/models/upstreams/{id}', 'Remove an upstream that no route uses'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => removeUpstream(ctx.caller, input.id)),

  saveRoute: procedure
    .meta(rest('PUT', '/models/routes/{key}', 'Save the next version of a route'))
    .input(keyedRouteSchema)
    .output(versioned)
    .mutation(({ ctx, input }) => saveRoute(ctx.caller, input)),
  tryRoute: procedure
    .meta(rest('POST', '/models/routes/{key}/test', 'Make one small call through a route'))
    .input(byKey)
    .output(trialSchema)
    .mutation(({ ctx, input }) => tryRoute(ctx.caller, input.key)),
  retireRoute: procedure
    .meta(rest('DELETE', '/models/routes/{key}', 'Retire a route'))
    .input(byKey)
    .output(versioned)
    .mutation(({ ctx, input }) => retireRoute(ctx.caller, input.key)),

  plannerPrompt: procedure
    .meta(rest('GET', '/models/planner', 'Read whether a model plans, and its prompt'))
    .input(z.void())
    .output(plannerPromptSchema.extend({ version: z.int(), standardText: z.string() }))
    .query(({ ctx }) => readPlannerPrompt(ctx.caller)),
  savePlannerPrompt: procedure
    .meta(rest('PUT', '/models/planner', 'Save the next version of the planner’s prompt'))
    .input(plannerPromptSchema)
    .output(versioned)
    .mutation(({ ctx, input }) => savePlannerPrompt(ctx.caller, input)),

  keys: procedure
    .meta(rest('GET', '/agents/{agentId}/model-keys', 'List an agent’s model keys'))
    .input(z.object({ agentId: z.uuid() }))
    .output(listOf(modelKeySchema))
    .query(async ({ ctx, input }) => ({ items: await listModelKeys(ctx.caller, input.agentId) })),
  createKey: procedure
    .meta(
      rest(
        'POST',
        '/agents/{agentId}/model-keys',
        'Make a key with which an agent calls models outside a run',
      ),
    )
    .input(z.object({ agentId: z.uuid(), useCase: configurationKeySchema.optional() }))
    .output(byId.extend({ secret: z.string() }))
    .mutation(({ ctx, input }) => createModelKey(ctx.caller, input)),
  revokeKey: procedure
    .meta(rest('DELETE', '/agents/{agentId}/model-keys/{id}', 'Revoke a model key'))
    .input(byId.extend({ agentId: z.uuid() }))
    .output(byId)
    .mutation(({ ctx, input }) => revokeModelKey(ctx.caller, input)),
});
