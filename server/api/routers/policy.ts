import { z } from 'zod';
import { priorityModeSchema } from '../../domain/priority-mode';
import { effectsSchema, previewStop } from '../../operations/containment/effects';
import {
  liftSchema,
  liftStop,
  listLifted,
  listStops,
  newStopSchema,
  setStop,
  stopSummarySchema,
} from '../../operations/containment/switches';
import { aimSchema } from '../../operations/containment/targets';
import { keyedUseCaseSchema, listUseCaseNames, listUseCases, saveUseCase } from '../../policy/use-cases';
import { byId, listOf, procedure, rest, router } from '../trpc';

export const policyRouter = router({
  useCases: procedure
    .meta(rest('GET', '/use-cases', 'List the use cases that the caller may pick'))
    .input(z.void())
    .output(listOf(keyedUseCaseSchema.extend({ version: z.int(), modeNow: priorityModeSchema })))
    .query(async ({ ctx }) => ({ items: await listUseCases(ctx.caller) })),
  useCaseNames: procedure.query(async ({ ctx }) => ({ items: await listUseCaseNames(ctx.caller) })),
  saveUseCase: procedure
    .meta(rest('PUT', '/use-cases/{key}', 'Save the next version of a use case'))
    .input(keyedUseCaseSchema)
    .output(z.object({ key: z.string(), version: z.int() }))
    .mutation(({ ctx, input }) => saveUseCase(ctx.caller, input)),

  stops: procedure
    .meta(rest('GET', '/stops', 'List the stop switches in force'))
    .input(z.void())
    .output(listOf(stopSummarySchema))
    .query(async ({ ctx }) => ({ items: await listStops(ctx.caller) })),
  liftedStops: procedure
    .meta(rest('GET', '/stops/lifted', 'List the latest stop switches that were lifted'))
    .input(z.void())
    .output(listOf(stopSummarySchema))
    .query(async ({ ctx }) => ({ items: await listLifted(ctx.caller) })),
  previewStop: procedure
    .meta(rest('GET', '/stops/effects', 'What a stop switch would affect'))
    .input(aimSchema)
    .output(effectsSchema)
    .query(({ ctx, input }) => previewStop(ctx.caller, input)),
  setStop: procedure
    .meta(rest('POST', '/stops', 'Set a stop switch'))
    .input(newStopSchema)
    .output(byId)
    .mutation(({ ctx, input }) => setStop(ctx.caller, input)),
  liftStop: procedure
    .meta(rest('DELETE', '/stops/{id}', 'Lift a stop switch'))
    .input(liftSchema)
    .output(byId)
    .mutation(({ ctx, input }) => liftStop(ctx.caller, input)),
});
