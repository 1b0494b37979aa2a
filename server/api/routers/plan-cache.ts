import { z } from 'zod';
import { cacheSavings, savingsSchema } from '../../insights/plan-cache/savings';
import { rangeFields } from '../../insights/range';
import {
  getTemplate,
  listTemplates,
  templatePageSchema,
  templateQuerySchema,
  templateSummarySchema,
} from '../../planning/cache/list';
import { promote, promotionSchema, setStanding } from '../../planning/cache/manage';
import { byId, procedure, rest, router } from '../trpc';

const aboutOne = procedure.input(byId).output(byId);

export const planCacheRouter = router({
  savings: procedure
    .meta(rest('GET', '/plan-cache/savings', 'What planning cost, and what the plan cache saved'))
    .input(z.object(rangeFields()))
    .output(savingsSchema)
    .query(({ ctx, input }) => cacheSavings(ctx.caller, input)),
  list: procedure
    .meta(rest('GET', '/plan-cache/templates', 'List templates, the most used first'))
    .input(templateQuerySchema)
    .output(templatePageSchema)
    .query(({ ctx, input }) => listTemplates(ctx.caller, input)),
  get: procedure
    .meta(rest('GET', '/plan-cache/templates/{id}', 'Read a template'))
    .input(byId)
    .output(templateSummarySchema)
    .query(({ ctx, input }) => getTemplate(ctx.caller, input.id)),
  pin: aboutOne
    .meta(rest('POST', '/plan-cache/templates/{id}/pin', 'Serve a template, and never retire it'))
    .mutation(({ ctx, input }) => setStanding(ctx.caller, input.id, 'pinned')),
  unpin: aboutOne
    .meta(rest('POST', '/plan-cache/templates/{id}/unpin', 'Let a template retire again'))
    .mutation(({ ctx, input }) => setStanding(ctx.caller, input.id, 'unpinned')),
  evict: aboutOne
    .meta(rest('POST', '/plan-cache/templates/{id}/evict', 'Stop serving a template until it is restored'))
    .mutation(({ ctx, input }) => setStanding(ctx.caller, input.id, 'evicted')),
  restore: aboutOne
    .meta(rest('POST', '/plan-cache/templates/{id}/restore', 'Let an evicted template prove itself again'))
    .mutation(({ ctx, input }) => setStanding(ctx.caller, input.id, 'restored')),
  promote: procedure
    .meta(rest('POST', '/plan-cache/templates/{id}/promote', 'Save a template as a workflow'))
    .input(promotionSchema)
    .output(byId)
    .mutation(({ ctx, input }) => promote(ctx.caller, input)),
});
