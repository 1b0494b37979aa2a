import { z } from 'zod';
import { approveMany, approveManySchema, bulkVerdictSchema } from '../../review/approve-many';
import { claim, claimNext, leaseSchema, nextSchema, release } from '../../review/claim';
import { pageSchema } from '../../review/cursor';
import { decide, decideSchema, verdictSchema } from '../../review/decide';
import { decisionPageSchema, listMyDecisions } from '../../review/decisions';
import { ask, comment, remarkSchema, reply } from '../../review/discuss';
import { escalate } from '../../review/escalate';
import { getReview, itemSchema } from '../../review/get';
import { listPageSchema, listReviews, listSchema, summarise, summarySchema } from '../../review/list';
import { assigneeSchema, listAssignees, reassign, reassignSchema } from '../../review/reassign';
import { awaySchema, setAway } from '../../review/reviewers';
import { byId, listOf, procedure, rest, router } from '../trpc';

/** What only a signed-in person may do has no REST path: a key could never use it. */
export const reviewsRouter = router({
  list: procedure
    .meta(rest('GET', '/reviews', 'List open items, the soonest due first'))
    .input(listSchema)
    .output(listPageSchema)
    .query(({ ctx, input }) => listReviews(ctx.caller, input)),
  summary: procedure
    .meta(rest('GET', '/reviews/summary', 'Count the open items in each of the caller’s queues'))
    .input(z.void())
    .output(summarySchema)
    .query(({ ctx }) => summarise(ctx.caller)),
  get: procedure
    .meta(rest('GET', '/reviews/{id}', 'Read one item'))
    .input(byId)
    .output(itemSchema)
    .query(({ ctx, input }) => getReview(ctx.caller, input.id)),
  myDecisions: procedure
    .input(pageSchema)
    .output(decisionPageSchema)
    .query(({ ctx, input }) => listMyDecisions(ctx.caller, input)),

  next: procedure
    .input(nextSchema)
    .output(z.object({ item: itemSchema.nullable() }))
    .mutation(({ ctx, input }) => claimNext(ctx.caller, input)),
  claim: procedure
    .input(byId)
    .output(leaseSchema)
    .mutation(({ ctx, input }) => claim(ctx.caller, input.id)),
  release: procedure
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => release(ctx.caller, input.id)),
  assignees: procedure
    .input(byId)
    .output(listOf(assigneeSchema))
    .query(async ({ ctx, input }) => ({ items: await listAssignees(ctx.caller, input.id) })),
  reassign: procedure
    .meta(rest('POST', '/reviews/{id}/reassign', 'Hand an item to a reviewer'))
    .input(reassignSchema)
    .output(byId)
    .mutation(({ ctx, input }) => reassign(ctx.caller, input)),
  setAway: procedure
    .input(awaySchema)
    .output(byId)
    .mutation(({ ctx, input }) => setAway(ctx.caller, input)),

  decide: procedure
    .input(decideSchema)
    .output(verdictSchema)
    .mutation(({ ctx, input }) => decide(ctx.caller, input)),
  approveMany: procedure
    .input(approveManySchema)
    .output(listOf(bulkVerdictSchema))
    .mutation(async ({ ctx, input }) => ({ items: await approveMany(ctx.caller, input) })),
  escalate: procedure
    .input(remarkSchema)
    .output(verdictSchema)
    .mutation(({ ctx, input }) => escalate(ctx.caller, input)),
  ask: procedure
    .input(remarkSchema)
    .output(verdictSchema)
    .mutation(({ ctx, input }) => ask(ctx.caller, input)),
  comment: procedure
    .meta(rest('POST', '/reviews/{id}/comments', 'Leave a comment for the reviewers of an item'))
    .input(remarkSchema)
    .output(byId)
    .mutation(({ ctx, input }) => comment(ctx.caller, input)),
  reply: procedure
    .meta(rest('POST', '/reviews/{id}/reply', 'Answer a reviewer’s question about your request'))
    .input(remarkSchema)
    .output(byId)
    .mutation(({ ctx, input }) => reply(ctx.caller, input)),
});
