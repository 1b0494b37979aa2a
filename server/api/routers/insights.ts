import { z } from 'zod';
import { readAdoption } from '../../insights/adoption';
import { adoptionSchema } from '../../insights/adoption-schema';
import { agentUsageSchema, readAgentUsage } from '../../insights/agent-usage';
import { catalogQuerySchema, catalogSchema, readCatalog } from '../../insights/catalog';
import { rangeFields } from '../../insights/range';
import { assumptionSchema, saveAssumption } from '../../insights/savings';
import { procedure, rest, router } from '../trpc';

export const insightsRouter = router({
  catalog: procedure
    .meta(rest('GET', '/catalog', 'List or search agents, with their health, reputation and use'))
    .input(catalogQuerySchema)
    .output(catalogSchema)
    .query(({ ctx, input }) => readCatalog(ctx.caller, input)),
  adoption: procedure
    .meta(rest('GET', '/adoption', 'Read who uses which agents, and what follows from it'))
    .input(z.object(rangeFields()))
    .output(adoptionSchema)
    .query(({ ctx, input }) => readAdoption(ctx.caller, input)),
  saveAssumption: procedure
    .meta(rest('PUT', '/adoption/assumption', 'Set the assumption behind estimated savings'))
    .input(assumptionSchema)
    .output(assumptionSchema)
    .mutation(({ ctx, input }) => saveAssumption(ctx.caller, input)),
  agentUsage: procedure
    .meta(rest('GET', '/agents/{id}/usage', 'Read how an agent is used'))
    .input(z.object({ id: z.uuid(), ...rangeFields() }))
    .output(agentUsageSchema)
    .query(({ ctx, input }) => readAgentUsage(ctx.caller, input)),
});
