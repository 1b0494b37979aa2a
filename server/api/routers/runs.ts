import { z } from 'zod';
import { cancelRun } from '../../runs/cancel';
import { explainRun, explanationSchema } from '../../runs/explain/explain';
import { getRun, runSchema } from '../../runs/get';
import { listRuns, runPageSchema, runQuerySchema } from '../../runs/list';
import { markWrong, markWrongSchema } from '../../runs/mark-wrong';
import { replySchema, replyToRun } from '../../runs/reply';
import { newRunSchema, startRun } from '../../runs/start';
import { awaitRun } from '../../runs/watch';
import { byId, procedure, rest, router } from '../trpc';

export const runsRouter = router({
  start: procedure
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
  get: procedure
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
  cancel: procedure
    .meta(rest('POST', '/runs/{id}/cancel', 'Cancel a run'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => cancelRun(ctx.caller, input.id)),
  markWrong: procedure
    .meta(rest('POST', '/runs/{id}/wrong', 'Mark an answer wrong'))
    .input(markWrongSchema)
    .output(byId)
    .mutation(({ ctx, input }) => markWrong(ctx.caller, input)),
});
