import { z } from 'zod';
import { configurationKeySchema } from '../../domain/configuration-key';
import { checkInputSchema, checkWorkflow, checkedSchema } from '../../planning/workflows/check';
import {
  getWorkflow,
  listWorkflows,
  retireWorkflow,
  saveWorkflow,
  workflowDetailSchema,
  workflowSaveSchema,
  workflowSavedSchema,
  workflowSummarySchema,
} from '../../planning/workflows/manage';
import { skillsNamed } from '../../planning/workflows/skills';
import { listOf, procedure, rest, router } from '../trpc';

export const workflowsRouter = router({
  list: procedure
    .meta(rest('GET', '/workflows', 'List the workflows that the caller may run or change'))
    .input(z.void())
    .output(listOf(workflowSummarySchema))
    .query(async ({ ctx }) => ({ items: await listWorkflows(ctx.caller) })),
  check: procedure
    .meta(rest('POST', '/workflows/check', 'Find the faults of a workflow, by line, without saving it'))
    .input(checkInputSchema)
    .output(checkedSchema)
    .mutation(({ ctx, input }) => checkWorkflow(ctx.caller, input)),
  skills: procedure
    .input(z.object({ text: z.string().max(200) }))
    .query(async ({ ctx, input }) => ({ items: await skillsNamed(ctx.caller, input.text) })),
  get: procedure
    .meta(rest('GET', '/workflows/{key}', 'Read a workflow’s text and its versions'))
    .input(z.object({ key: configurationKeySchema.clone(), version: z.int32().min(1).optional() }))
    .output(workflowDetailSchema)
    .query(({ ctx, input }) => getWorkflow(ctx.caller, input)),
  save: procedure
    .meta(rest('PUT', '/workflows/{key}', 'Save the next version of a workflow'))
    .input(workflowSaveSchema)
    .output(workflowSavedSchema)
    .mutation(({ ctx, input }) => saveWorkflow(ctx.caller, input)),
  retire: procedure
    .meta(rest('DELETE', '/workflows/{key}', 'Retire a workflow'))
    .input(z.object({ key: configurationKeySchema.clone() }))
    .output(z.object({ key: z.string(), version: z.int() }))
    .mutation(({ ctx, input }) => retireWorkflow(ctx.caller, input.key)),
});
