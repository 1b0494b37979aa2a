import { z } from 'zod';
import { listNotices, markRead, noticePageSchema, noticeQuerySchema } from '../../notices/list';
import { preferencesSchema, readPreferences, savePreferences } from '../../notices/preferences';
import { attemptSchema, listAttempts } from '../../notices/webhook-attempts';
import {
  addWebhook,
  changeWebhook,
  listWebhooks,
  newWebhookSchema,
  removeWebhook,
  testWebhook,
  webhookChangeSchema,
  webhookSchema,
} from '../../notices/webhooks';
import { byId, listOf, procedure, rest, router } from '../trpc';

export const noticesRouter = router({
  list: procedure
    .meta(rest('GET', '/notices', 'List the caller’s notices, newest first'))
    .input(noticeQuerySchema)
    .output(noticePageSchema)
    .query(({ ctx, input }) => listNotices(ctx.caller, input)),
  markRead: procedure
    .meta(rest('POST', '/notices/read', 'Mark notices as read; all of them when no ids are given'))
    .input(z.object({ ids: z.array(z.uuid()).max(200).optional() }))
    .output(z.object({ count: z.int() }))
    .mutation(({ ctx, input }) => markRead(ctx.caller, input.ids)),
  preferences: procedure
    .input(z.void())
    .output(preferencesSchema)
    .query(({ ctx }) => readPreferences(ctx.caller)),
  savePreferences: procedure
    .input(preferencesSchema.pick({ email: true }))
    .output(preferencesSchema)
    .mutation(({ ctx, input }) => savePreferences(ctx.caller, input)),

  webhooks: procedure
    .meta(rest('GET', '/webhooks', 'List the webhooks'))
    .input(z.void())
    .output(listOf(webhookSchema))
    .query(async ({ ctx }) => ({ items: await listWebhooks(ctx.caller) })),
  addWebhook: procedure
    .meta(rest('POST', '/webhooks', 'Add a webhook, and get its signing secret once'))
    .input(newWebhookSchema)
    .output(byId.extend({ secret: z.string() }))
    .mutation(({ ctx, input }) => addWebhook(ctx.caller, input)),
  changeWebhook: procedure
    .meta(rest('PUT', '/webhooks/{id}', 'Change a webhook, which keeps its signing secret'))
    .input(webhookChangeSchema)
    .output(byId)
    .mutation(({ ctx, input }) => changeWebhook(ctx.caller, input)),
  webhookAttempts: procedure
    .meta(rest('GET', '/webhooks/{id}/deliveries', 'List the latest tries at a delivery, the newest first'))
    .input(byId)
    .output(listOf(attemptSchema))
    .query(async ({ ctx, input }) => ({ items: await listAttempts(ctx.caller, input.id) })),
  testWebhook: procedure
    .meta(rest('POST', '/webhooks/{id}/test', 'Send a test notice to a webhook'))
    .input(byId)
    .output(z.object({ error: z.string().nullable() }))
    .mutation(({ ctx, input }) => testWebhook(ctx.caller, input.id)),
  removeWebhook: procedure
    .meta(rest('DELETE', '/webhooks/{id}', 'Remove a webhook'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => removeWebhook(ctx.caller, input.id)),
});
