import { z } from 'zod';
import { exportProgress } from '../../audit/bundle/export';
import { replayRun, replaySchema, replayedSchema } from '../../audit/incidents/replay/replay';
import { traceQuerySchema, traceRun, traceSchema } from '../../audit/incidents/trace';
import { acknowledgeAlert } from '../../audit/integrity/alerts';
import { checkNow, integrityStatus, statusSchema } from '../../audit/integrity/status';
import { activityPageSchema, activityQuerySchema, listActivity } from '../../audit/reports/activity';
import { readReport, reportQuerySchema, reportSchema } from '../../audit/reports/standing';
import { erase, erasedSchema, erasureSchema } from '../../audit/retention/erase';
import { holdSchema, listHolds, newHoldSchema, placeHold, releaseHold } from '../../audit/retention/holds';
import { retentionSchedule, scheduleRowSchema } from '../../audit/retention/schedule';
import {
  choicesSchema,
  countPopulation,
  searchChoices,
  searchPageSchema,
  searchRuns,
  searchSchema,
} from '../../audit/search';
import { runEvidence, runEvidenceSchema } from '../../audit/story/story';
import { filterFields } from '../../domain/evidence/filter';
import { byId, listOf, procedure, rest, router } from '../trpc';

export const evidenceRouter = router({
  search: procedure
    .meta(rest('GET', '/evidence/search', 'Search the population of runs, or draw a sample from it'))
    .input(searchSchema)
    .output(searchPageSchema)
    .query(({ ctx, input }) => searchRuns(ctx.caller, input)),
  count: procedure
    .meta(rest('GET', '/evidence/count', 'Count the runs that a search finds, however many there are'))
    .input(z.object(filterFields))
    .output(z.object({ count: z.int() }))
    .query(({ ctx, input }) => countPopulation(ctx.caller, input)),
  choices: procedure.output(choicesSchema).query(({ ctx }) => searchChoices(ctx.caller)),
  run: procedure
    .meta(rest('GET', '/runs/{id}/story', 'Read a run’s actions, who allowed them and what they were shown'))
    .input(byId)
    .output(runEvidenceSchema)
    .query(({ ctx, input }) => runEvidence(ctx.caller, input.id)),
  trace: procedure
    .meta(rest('GET', '/runs/{id}/trace', 'Walk back from a step’s effect to the request'))
    .input(traceQuerySchema)
    .output(traceSchema)
    .query(({ ctx, input }) => traceRun(ctx.caller, input)),
  replay: procedure
    .meta(rest('POST', '/runs/{id}/replay', 'Replay a run from its record, with something changed'))
    .input(replaySchema)
    .output(replayedSchema)
    .mutation(({ ctx, input }) => replayRun(ctx.caller, input)),
  progress: procedure
    .meta(
      rest('GET', '/evidence/exports/{id}', 'See how far an export is, by the exportId that it was given'),
    )
    .input(byId)
    .output(z.object({ runs: z.int(), runsDone: z.int() }))
    .query(({ ctx, input }) => exportProgress(ctx.caller, input.id)),

  report: procedure
    .meta(rest('GET', '/evidence/reports/{name}', 'Read the first 200 rows of a standing report'))
    .input(reportQuerySchema)
    .output(reportSchema)
    .query(({ ctx, input }) => readReport(ctx.caller, input)),
  activity: procedure
    .meta(rest('GET', '/evidence/activity', 'List changes, sign-ins, denials, reads of content and exports'))
    .input(activityQuerySchema)
    .output(activityPageSchema)
    .query(({ ctx, input }) => listActivity(ctx.caller, input)),

  retention: procedure
    .meta(rest('GET', '/evidence/retention', 'List what each use case keeps, why and for how long'))
    .input(z.void())
    .output(listOf(scheduleRowSchema))
    .query(async ({ ctx }) => ({ items: await retentionSchedule(ctx.caller) })),
  holds: procedure
    .meta(rest('GET', '/evidence/holds', 'List the legal holds in force'))
    .input(z.void())
    .output(listOf(holdSchema))
    .query(async ({ ctx }) => ({ items: await listHolds(ctx.caller) })),
  placeHold: procedure
    .meta(rest('POST', '/evidence/holds', 'Place a legal hold'))
    .input(newHoldSchema)
    .output(byId)
    .mutation(({ ctx, input }) => placeHold(ctx.caller, input)),
  releaseHold: procedure
    .meta(rest('DELETE', '/evidence/holds/{id}', 'Release a legal hold'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => releaseHold(ctx.caller, input.id)),
  erase: procedure
    .meta(rest('POST', '/evidence/erasures', 'Erase the content of a case or a data subject'))
    .input(erasureSchema)
    .output(erasedSchema)
    .mutation(({ ctx, input }) => erase(ctx.caller, input)),

  integrity: procedure
    .meta(rest('GET', '/evidence/integrity', 'Read the newest checkpoint, the self-check and its alerts'))
    .input(z.void())
    .output(statusSchema)
    .query(({ ctx }) => integrityStatus(ctx.caller)),
  checkNow: procedure
    .meta(rest('POST', '/evidence/integrity/checks', 'Start the self-check again now'))
    .input(z.void())
    .output(statusSchema)
    .mutation(({ ctx }) => checkNow(ctx.caller)),
  acknowledge: procedure
    .meta(rest('POST', '/evidence/integrity/alerts/{id}/acknowledge', 'Acknowledge an alert'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => acknowledgeAlert(ctx.caller, input.id)),
});
