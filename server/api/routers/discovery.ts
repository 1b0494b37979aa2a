import { searchAgents, searchHitSchema, searchQuerySchema } from '../../registry/discovery/search';
import { listOf, procedure, rest, router } from '../trpc';

export const discoveryRouter = router({
  search: procedure
    .meta(rest('GET', '/agents/search', 'Find the skills that fit a request'))
    .input(searchQuerySchema)
    .output(listOf(searchHitSchema))
    .query(async ({ ctx, input }) => ({ items: await searchAgents(ctx.caller, input) })),
});
