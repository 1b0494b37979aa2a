import { z } from 'zod';
import { approveMany, approveManySchema, bulkVerdictSchema } from '../../review/approve-many';
import { claim, claimNext, leaseSchema, nextSchema, release } from '../../review/claim';
import { pageSchema } from '../../review/cursor';
import { decide, decideSchema, verdictSchema } from '../../review/decide';
import { decisionPageSchema, listMyDecisions } from '../../review/read/decisions';
import { ask, comment, remarkSchema, reply } from '../../review/discuss';
import { escalate } from '../../review/escalate';
import { getReview, itemSchema } from '../../review/read/get';
import { listPageSchema, listReviews, listSchema } from '../../review/read/list';
import { summarise, summarySchema } from '../../review/read/summary';
import { assigneeSchema, listAssignees, reassign, reassignSchema } from '../../review/reassign';
import { awaySchema, setAway } from '../../review/people/reviewers';
import { byId, listOf, personalRest, procedure, rest, router } from '../trpc';

/** A tier 3 call needs a person's approval, and a key is what a script or an agent holds. So no key decides. */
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
    .meta(rest('GET', '/me/decisions', 'List your decisions, and whether each was carried out'))
    .input(pageSchema)
    .output(decisionPageSchema)
    .query(({ ctx, input }) => listMyDecisions(ctx.caller, input)),

  next: procedure
    .meta(personalRest('POST', '/reviews/next', 'Claim and read the item that is due soonest'))
    .input(nextSchema)
    .output(z.object({ item: itemSchema.nullable() }))
    .mutation(({ ctx, input }) => claimNext(ctx.caller, input)),
  claim: procedure
    .meta(personalRest('POST', '/reviews/{id}/claim', 'Take or renew the lease on an item'))
    .input(byId)
    .output(leaseSchema)
    .mutation(({ ctx, input }) => claim(ctx.caller, input.id)),
  release: procedure
    .meta(rest('POST', '/reviews/{id}/release', 'Give up your lease on an item'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => release(ctx.caller, input.id)),
  assignees: procedure
    .meta(rest('GET', '/reviews/{id}/assignees', 'List the reviewers that an item can be handed to'))
    .input(byId)
    .output(listOf(assigneeSchema))
    .query(async ({ ctx, input }) => ({ items: await listAssignees(ctx.caller, input.id) })),
  reassign: procedure
    .meta(rest('POST', '/reviews/{id}/reassign', 'Hand an item to a reviewer'))
    .input(reassignSchema)
    .output(byId)
    .mutation(({ ctx, input }) => reassign(ctx.caller, input)),
  setAway: procedure
    .meta(rest('PUT', '/me/away', 'Mark yourself as away until a time, or as back'))
    .input(awaySchema)
    .output(byId)
    .mutation(({ ctx, input }) => setAway(ctx.caller, input)),

  decide: procedure
    .meta(personalRest('POST', '/reviews/{id}/decide', 'Approve, edit or reject an item'))
    .input(decideSchema)
    .output(verdictSchema)
    .mutation(({ ctx, input }) => decide(ctx.caller, input)),
  approveMany: procedure
    .meta(personalRest('POST', '/reviews/approve', 'Approve several items below tier 3 at once'))
    .input(approveManySchema)
    .output(listOf(bulkVerdictSchema))
    .mutation(async ({ ctx, input }) => ({ items: await approveMany(ctx.caller, input) })),
  escalate: procedure
    .meta(personalRest('POST', '/reviews/{id}/escalate', 'Leave an item to a lead'))
    .input(remarkSchema)
    .output(verdictSchema)
    .mutation(({ ctx, input }) => escalate(ctx.caller, input)),
  ask: procedure
    .meta(personalRest('POST', '/reviews/{id}/ask', 'Put a question to an item’s requester'))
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
