import { z } from 'zod';
import { deadLetterSchema, listDeadLetters, settleDeadLetter } from '../../runs/dead-letters';
import { explainRun, explanationSchema } from '../../runs/explain/explain';
import { getRun, runSchema } from '../../runs/get';
import { listRuns, runPageSchema, runQuerySchema } from '../../runs/list';
import { markWrong, markWrongSchema } from '../../runs/mark-wrong';
import { replySchema, replyToRun } from '../../runs/reply';
import { newRunSchema } from '../../runs/request';
import { rerunFrom, rerunSchema } from '../../runs/rerun-from';
import { startRun } from '../../runs/start';
import { steerRun } from '../../runs/steer';
import { tailEntrySchema, tailRuns } from '../../runs/tail';
import { awaitRun } from '../../runs/watch';
import { byId, delegableProcedure, listOf, procedure, rest, router } from '../trpc';

export const runsRouter = router({
  start: delegableProcedure
    .meta(rest('POST', '/runs', 'Start a run. An Idempotency-Key header makes the call safe to repeat'))
    .input(newRunSchema)
    .output(byId)
    .mutation(({ ctx, input }) =>
      startRun(ctx.caller, input, { idempotencyKey: ctx.request.headersDistinct['idempotency-key']?.[0] }),
    ),
  list: procedure
    .meta(rest('GET', '/runs', 'List runs, the newest first'))
    .input(runQuerySchema)
    .output(runPageSchema)
    .query(({ ctx, input }) => listRuns(ctx.caller, input)),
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
    .query(({ ctx, input: { id, waitSeconds } }) =>
      waitSeconds
        ? awaitRun(ctx.caller, id, AbortSignal.timeout(waitSeconds * 1000))
        : getRun(ctx.caller, id),
    ),
  explain: procedure
    .meta(rest('GET', '/runs/{id}/explanation', 'Read a run’s explain log and what each step did'))
    .input(byId)
    .output(explanationSchema)
    .query(({ ctx, input }) => explainRun(ctx.caller, input.id)),
  reply: procedure
    .meta(rest('POST', '/runs/{id}/reply', 'Reply to a run that waits for input'))
    .input(replySchema)
    .output(byId)
    .mutation(({ ctx, input }) => replyToRun(ctx.caller, input)),
  cancel: delegableProcedure
    .meta(rest('POST', '/runs/{id}/cancel', 'Cancel a run'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => steerRun(ctx.caller, input.id, 'cancel')),
  pause: procedure
    .meta(rest('POST', '/runs/{id}/pause', 'Hold a run: calls under way return, and no other starts'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => steerRun(ctx.caller, input.id, 'pause')),
  resume: procedure
    .meta(rest('POST', '/runs/{id}/resume', 'Let a paused run go on'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => steerRun(ctx.caller, input.id, 'resume')),
  rerun: procedure
    .meta(rest('POST', '/runs/{id}/rerun', 'Start a new run of the same plan from a step'))
    .input(rerunSchema)
    .output(byId)
    .mutation(({ ctx, input }) => rerunFrom(ctx.caller, input)),
  markWrong: procedure
    .meta(rest('POST', '/runs/{id}/wrong', 'Mark an answer wrong'))
    .input(markWrongSchema)
    .output(byId)
    .mutation(({ ctx, input }) => markWrong(ctx.caller, input)),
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
