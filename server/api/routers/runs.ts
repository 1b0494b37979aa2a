import { z } from 'zod';
import { actingIn, endUserIdSchema, knownEndUser } from '../../access/end-users';
import { deadLetterSchema, listDeadLetters, settleDeadLetter } from '../../runs/steer/dead-letters';
import { explainRun, explanationSchema } from '../../runs/explain/explain';
import { getRun, runSchema } from '../../runs/read/get';
import { listRuns, runPageSchema, runQuerySchema } from '../../runs/read/list';
import { markWrong, markWrongSchema } from '../../runs/steer/mark-wrong';
import { previewRun, previewSchema } from '../../runs/start/preview';
import { replySchema, replyToRun } from '../../runs/steer/reply';
import { newRunSchema } from '../../runs/start/request';
import { rerunFrom, rerunSchema } from '../../runs/start/rerun-from';
import { startRun } from '../../runs/start/start';
import { steerRun } from '../../runs/steer/steer';
import { tailEntrySchema, tailRuns } from '../../runs/read/tail';
import { awaitRun } from '../../runs/read/watch';
import { memoryOfRun, runMemorySchema } from '../../runs/read/working-memory';
import { byId, delegableProcedure, listOf, procedure, rest, router } from '../trpc';

export const runsRouter = router({
  start: delegableProcedure
    .meta(rest('POST', '/runs', 'Start a run. An Idempotency-Key header makes the call safe to repeat'))
    .input(newRunSchema)
    .output(byId)
    .mutation(({ ctx, input }) =>
      startRun(ctx.caller, input, { idempotencyKey: ctx.request.headersDistinct['idempotency-key']?.[0] }),
    ),
  preview: procedure
    .meta(
      rest(
        'POST',
        '/runs/preview',
        'Plan a request, and estimate its cost, time and reviews, without running it',
      ),
    )
    .input(newRunSchema.omit({ preview: true }))
    .output(previewSchema)
    .mutation(({ ctx, input }) => previewRun(ctx.caller, input)),
  list: procedure
    .meta(rest('GET', '/runs', 'List runs, the newest first'))
    .input(runQuerySchema.extend({ onBehalfOf: z.string().pipe(endUserIdSchema).optional() }))
    .output(runPageSchema)
    .query(async ({ ctx, input }) => {
      const caller = await knownEndUser(ctx.caller, input.onBehalfOf);
      return caller
        ? listRuns(caller, input)
        : { items: [], nextCursor: null, total: { count: 0, more: false } };
    }),
  get: delegableProcedure
    .meta(
      rest(
        'GET',
        '/runs/{id}',
        'Read a run, after waiting up to `waitSeconds` for it to end or need a person',
      ),
    )
    .input(byId.extend({ waitSeconds: z.int().min(0).max(60).optional() }))
    .output(runSchema)
    .query(async ({ ctx, input: { id, waitSeconds } }) => {
      const caller = await actingIn(ctx.caller, id);
      return waitSeconds ? awaitRun(caller, id, AbortSignal.timeout(waitSeconds * 1000)) : getRun(caller, id);
    }),
  memory: procedure
    .meta(
      rest(
        'GET',
        '/runs/{id}/memory',
        'A run’s working memory, and the long-term items that it kept and read',
      ),
    )
    .input(byId)
    .output(runMemorySchema)
    .query(({ ctx, input }) => memoryOfRun(ctx.caller, input.id)),
  explain: procedure
    .meta(rest('GET', '/runs/{id}/explanation', 'Read a run’s explain log and what each step did'))
    .input(byId)
    .output(explanationSchema)
    .query(async ({ ctx, input }) => explainRun(await actingIn(ctx.caller, input.id), input.id)),
  reply: procedure
    .meta(rest('POST', '/runs/{id}/reply', 'Reply to a run that waits for input'))
    .input(replySchema)
    .output(byId)
    .mutation(async ({ ctx, input }) => replyToRun(await actingIn(ctx.caller, input.id), input)),
  cancel: delegableProcedure
    .meta(rest('POST', '/runs/{id}/cancel', 'Cancel a run'))
    .input(byId)
    .output(byId)
    .mutation(async ({ ctx, input }) => steerRun(await actingIn(ctx.caller, input.id), input.id, 'cancel')),
  pause: procedure
    .meta(rest('POST', '/runs/{id}/pause', 'Hold a run: calls under way return, and no other starts'))
    .input(byId)
    .output(byId)
    .mutation(async ({ ctx, input }) => steerRun(await actingIn(ctx.caller, input.id), input.id, 'pause')),
  resume: procedure
    .meta(rest('POST', '/runs/{id}/resume', 'Let a paused run go on'))
    .input(byId)
    .output(byId)
    .mutation(async ({ ctx, input }) => steerRun(await actingIn(ctx.caller, input.id), input.id, 'resume')),
  rerun: procedure
    .meta(rest('POST', '/runs/{id}/rerun', 'Start a new run of the same plan from a step'))
    .input(rerunSchema)
    .output(byId)
    .mutation(async ({ ctx, input }) => rerunFrom(await actingIn(ctx.caller, input.id), input)),
  markWrong: procedure
    .meta(rest('POST', '/runs/{id}/wrong', 'Mark an answer wrong'))
    .input(markWrongSchema)
    .output(byId)
    .mutation(async ({ ctx, input }) => markWrong(await actingIn(ctx.caller, input.id), input)),
  tail: procedure
    .meta(rest('GET', '/run-events', 'The latest events across runs, the newest first'))
    .input(z.void())
    .output(listOf(tailEntrySchema))
    .query(async ({ ctx }) => ({ items: await tailRuns(ctx.caller) })),

  deadLetters: procedure
    .meta(rest('GET', '/dead-letters', 'List the work that kept failing'))
    .input(z.void())
    .output(listOf(deadLetterSchema))
    .query(async ({ ctx }) => ({ items: await listDeadLetters(ctx.caller) })),
  retryDeadLetter: procedure
    .meta(rest('POST', '/dead-letters/{id}/retry', 'Queue a dead letter again'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => settleDeadLetter(ctx.caller, input.id, 'retry')),
  discardDeadLetter: procedure
    .meta(rest('DELETE', '/dead-letters/{id}', 'Give up on a dead letter'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => settleDeadLetter(ctx.caller, input.id, 'discard')),
});
