import { z } from 'zod';
import { figuresQuerySchema, figuresSchema, oversightFigures } from '../../insights/oversight/figures';
import { decisionPageSchema, decisionQuerySchema, listDecisions } from '../../review/read/decisions';
import {
  backlogEntrySchema,
  backlogKeySchema,
  listBacklog,
  resolveBacklog,
} from '../../review/feedback/backlog';
import { listOf, procedure, rest, router } from '../trpc';

export const oversightRouter = router({
  figures: procedure
    .meta(rest('GET', '/oversight', 'Review figures by queue, reviewer and day'))
    .input(figuresQuerySchema)
    .output(figuresSchema)
    .query(({ ctx, input }) => oversightFigures(ctx.caller, input)),
  decisions: procedure
    .meta(rest('GET', '/oversight/decisions', 'List the decisions behind the figures, newest first'))
    .input(decisionQuerySchema)
    .output(decisionPageSchema)
    .query(({ ctx, input }) => listDecisions(ctx.caller, input)),
  backlog: procedure
    .meta(rest('GET', '/feedback/backlog', 'Edits and rejections, grouped by agent and reason'))
    .input(z.void())
    .output(listOf(backlogEntrySchema))
    .query(async ({ ctx }) => ({ items: await listBacklog(ctx.caller) })),
  resolveBacklog: procedure
    .meta(rest('POST', '/feedback/backlog/resolve', 'Mark one group of the backlog as dealt with'))
    .input(backlogKeySchema)
    .output(z.object({ count: z.int() }))
    .mutation(({ ctx, input }) => resolveBacklog(ctx.caller, input)),
});
