import { z } from 'zod';
import { searchAgents, searchHitSchema, searchQuerySchema } from '../../registry/discovery/search';
import { agentReputation, skillReputationSchema } from '../../registry/reputation/read';
import { listOf, procedure, rest, router } from '../trpc';

export const discoveryRouter = router({
  search: procedure
    .meta(rest('GET', '/agents/search', 'Find the skills that fit a request'))
    .input(searchQuerySchema)
    .output(listOf(searchHitSchema))
    .query(async ({ ctx, input }) => ({ items: await searchAgents(ctx.caller, input) })),
  reputation: procedure
    .meta(rest('GET', '/agents/{id}/reputation', 'Read the reputation of each of an agent’s skills'))
    .input(z.object({ id: z.uuid() }))
    .output(listOf(skillReputationSchema))
    .query(async ({ ctx, input }) => ({ items: await agentReputation(ctx.caller, input.id) })),
});
