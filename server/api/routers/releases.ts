import { z } from 'zod';
import { thresholdsSchema } from '../../domain/release';
import {
  canaryCaseSchema,
  canaryCasesQuerySchema,
  listCanaryCases,
} from '../../operations/releases/canary/report';
import { newCanarySchema, startCanary, stopCanary } from '../../operations/releases/canary/start';
import { newCandidateSchema, openCandidate } from '../../operations/releases/candidate';
import { effectPageSchema, effectQuerySchema, listEffects } from '../../operations/releases/effects/list';
import {
  listProcedures,
  procedureSchema,
  saveProcedure,
  skillProcedureSchema,
} from '../../operations/releases/effects/procedure';
import { signOff, signOffSchema } from '../../operations/releases/effects/sign-off';
import { evaluate, evaluateSchema } from '../../operations/releases/gate/evaluate';
import { listReleases, releasePageSchema, releaseQuerySchema } from '../../operations/releases/list';
import {
  changeSchema,
  compareReleases,
  getManifest,
  manifestSchema,
  releaseIdSchema,
} from '../../operations/releases/manifest';
import { listPinnable, pinSchema, pinVersion, pinnableSchema } from '../../operations/releases/pin';
import { promote, promotionSchema } from '../../operations/releases/promote';
import { rollBack, rollbackSchema, rolledBackSchema } from '../../operations/releases/roll-back';
import {
  getRollback,
  listRollbacks,
  rollbackDetailSchema,
  rollbackSummarySchema,
} from '../../operations/releases/rollbacks';
import { gathering, releaseStatus, statusSchema } from '../../operations/releases/status';
import { getThresholds, saveThresholds } from '../../operations/releases/thresholds';
import { byId, listOf, procedure, rest, router } from '../trpc';

const saved = z.object({ key: z.string(), version: z.int() });

/** `/releases/{id}` comes last, as it would match the others. */
export const releasesRouter = router({
  gathering: procedure.query(({ ctx }) => gathering(ctx.caller)),
  list: procedure
    .meta(rest('GET', '/releases', 'List releases, the newest first'))
    .input(releaseQuerySchema)
    .output(releasePageSchema)
    .query(({ ctx, input }) => listReleases(ctx.caller, input)),
  status: procedure
    .meta(
      rest('GET', '/releases/status', 'The live release, and the open candidate with its gate and canary'),
    )
    .input(z.void())
    .output(statusSchema)
    .query(({ ctx }) => releaseStatus(ctx.caller)),
  compare: procedure
    .meta(rest('GET', '/releases/compare', 'What differs between two releases'))
    .input(z.object({ from: releaseIdSchema(), to: releaseIdSchema() }))
    .output(listOf(changeSchema))
    .query(({ ctx, input }) => compareReleases(ctx.caller, input)),
  thresholds: procedure
    .meta(rest('GET', '/releases/thresholds', 'What candidates are judged by'))
    .input(z.void())
    .output(thresholdsSchema)
    .query(({ ctx }) => getThresholds(ctx.caller)),
  saveThresholds: procedure
    .meta(rest('PUT', '/releases/thresholds', 'Set what later candidates are judged by'))
    .input(thresholdsSchema)
    .output(saved)
    .mutation(({ ctx, input }) => saveThresholds(ctx.caller, input)),
  pinnable: procedure
    .meta(rest('GET', '/releases/versions', 'The versions of agents and tools that can be pinned'))
    .input(z.void())
    .output(listOf(pinnableSchema))
    .query(({ ctx }) => listPinnable(ctx.caller)),
  pin: procedure
    .meta(rest('POST', '/releases/versions', 'Pin an agent or a tool to one version, or unpin it'))
    .input(pinSchema)
    .output(saved)
    .mutation(({ ctx, input }) => pinVersion(ctx.caller, input)),
  open: procedure
    .meta(rest('POST', '/releases/candidate', 'Open a candidate, in which changes gather'))
    .input(newCandidateSchema)
    .output(byId)
    .mutation(({ ctx, input }) => openCandidate(ctx.caller, input)),
  evaluate: procedure
    .meta(rest('POST', '/releases/candidate/evaluate', 'Gate the candidate on reviewers’ overrides'))
    .input(evaluateSchema)
    .output(z.object({ cases: z.int() }))
    .mutation(({ ctx, input }) => evaluate(ctx.caller, input)),
  startCanary: procedure
    .meta(rest('POST', '/releases/candidate/canary', 'Try the candidate on a share of new cases'))
    .input(newCanarySchema)
    .output(byId)
    .mutation(({ ctx, input }) => startCanary(ctx.caller, input)),
  stopCanary: procedure
    .meta(rest('DELETE', '/releases/candidate/canary', 'Stop the canary, and keep the candidate open'))
    .input(z.void())
    .output(byId)
    .mutation(({ ctx }) => stopCanary(ctx.caller)),
  promote: procedure
    .meta(rest('POST', '/releases/candidate/promote', 'Make the candidate live'))
    .input(promotionSchema)
    .output(z.object({ release: z.int() }))
    .mutation(({ ctx, input }) => promote(ctx.caller, input)),
  canaryCases: procedure
    .meta(rest('GET', '/releases/canaries/{id}/cases', 'The cases behind one of a canary’s figures'))
    .input(canaryCasesQuerySchema)
    .output(listOf(canaryCaseSchema))
    .query(({ ctx, input }) => listCanaryCases(ctx.caller, input)),
  rollBack: procedure
    .meta(rest('POST', '/releases/rollbacks', 'Restore an earlier combination as a new release'))
    .input(rollbackSchema)
    .output(rolledBackSchema)
    .mutation(({ ctx, input }) => rollBack(ctx.caller, input)),
  rollbacks: procedure
    .meta(rest('GET', '/releases/rollbacks', 'List rollbacks, those with work left first'))
    .input(z.void())
    .output(listOf(rollbackSummarySchema))
    .query(({ ctx }) => listRollbacks(ctx.caller)),
  rollback: procedure
    .meta(rest('GET', '/releases/rollbacks/{id}', 'Read a rollback'))
    .input(byId)
    .output(rollbackDetailSchema)
    .query(({ ctx, input }) => getRollback(ctx.caller, input.id)),
  effects: procedure
    .meta(rest('GET', '/releases/rollbacks/{id}/effects', 'The durable effects of what was rolled back'))
    .input(effectQuerySchema)
    .output(effectPageSchema)
    .query(({ ctx, input }) => listEffects(ctx.caller, input)),
  signOff: procedure
    .meta(rest('POST', '/releases/effects/sign-off', 'Sign off effects that have been reconciled'))
    .input(signOffSchema)
    .output(z.object({ count: z.int() }))
    .mutation(({ ctx, input }) => signOff(ctx.caller, input)),
  procedures: procedure
    .meta(rest('GET', '/agents/{id}/procedures', 'List the reconciliation procedures of an agent’s skills'))
    .input(byId)
    .output(listOf(skillProcedureSchema))
    .query(async ({ ctx, input }) => ({ items: await listProcedures(ctx.caller, input.id) })),
  saveProcedure: procedure
    .meta(rest('POST', '/releases/effects/procedure', 'Write a skill’s reconciliation procedure'))
    .input(procedureSchema)
    .output(saved)
    .mutation(({ ctx, input }) => saveProcedure(ctx.caller, input)),
  manifest: procedure
    .meta(rest('GET', '/releases/{id}', 'Read a release’s manifest'))
    .input(z.object({ id: releaseIdSchema() }))
    .output(manifestSchema)
    .query(({ ctx, input }) => getManifest(ctx.caller, input.id)),
});
