import { z } from 'zod';
import { cardExamples, exampleSchema } from '../../registry/discovery/examples';
import { searchAgents, searchHitSchema, searchQuerySchema } from '../../registry/discovery/search';
import { searchStatus, searchStatusSchema } from '../../registry/discovery/status';
import { agentReputation, skillReputationSchema } from '../../registry/reputation/read';
import { listOf, procedure, rest, router } from '../trpc';

export const discoveryRouter = router({
  search: procedure
    .meta(rest('GET', '/agents/search', 'Find the skills that fit a request'))
    .input(searchQuerySchema)
    .output(listOf(searchHitSchema))
    .query(async ({ ctx, input }) => ({ items: await searchAgents(ctx.caller, input) })),
  status: procedure
    .meta(rest('GET', '/search/status', 'Read which embedding model search uses, or why it uses none'))
    .input(z.void())
    .output(searchStatusSchema)
    .query(({ ctx }) => searchStatus(ctx.caller)),
  examples: procedure
    .meta(rest('GET', '/agents/examples', 'List example requests from the agents’ cards'))
    .input(z.void())
    .output(listOf(exampleSchema))
    .query(async ({ ctx }) => ({ items: await cardExamples(ctx.caller) })),
  reputation: procedure
    .meta(rest('GET', '/agents/{id}/reputation', 'Read the reputation of each of an agent’s skills'))
    .input(z.object({ id: z.uuid() }))
    .output(listOf(skillReputationSchema))
    .query(async ({ ctx, input }) => ({ items: await agentReputation(ctx.caller, input.id) })),
});
