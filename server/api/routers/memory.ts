import { z } from 'zod';
import { correctItem, correctionSchema, deleteItems } from '../../knowledge/memory/change';
import { subjectSchema } from '../../knowledge/memory/item';
import {
  handleOf,
  handleSchema,
  listMemory,
  memoryPageSchema,
  memoryQuerySchema,
} from '../../knowledge/memory/view';
import { byId, procedure, rest, router } from '../trpc';

const byHandle = z.object({ handle: handleSchema });
const deleted = z.object({ deleted: z.int() });

export const memoryRouter = router({
  list: procedure
    .meta(rest('GET', '/memory/items', 'List the items of long-term memory, the newest first'))
    .input(memoryQuerySchema)
    .output(memoryPageSchema)
    .query(({ ctx, input }) => listMemory(ctx.caller, input)),
  find: procedure
    .meta(rest('POST', '/memory/subjects', 'The handle that stands for a subject in the other calls'))
    .input(z.object({ subject: subjectSchema }))
    .output(byHandle)
    .mutation(({ ctx, input }) => handleOf(ctx.caller, input.subject)),
  correct: procedure
    .meta(rest('PATCH', '/memory/items/{id}', 'Correct an item'))
    .input(correctionSchema)
    .output(byId)
    .mutation(({ ctx, input }) => correctItem(ctx.caller, input)),
  delete: procedure
    .meta(rest('DELETE', '/memory/items/{id}', 'Delete an item'))
    .input(byId)
    .output(deleted)
    .mutation(({ ctx, input }) => deleteItems(ctx.caller, input)),
  deleteSubject: procedure
    .meta(rest('DELETE', '/memory/subjects/{handle}', 'Delete all of a subject’s items'))
    .input(byHandle)
    .output(deleted)
    .mutation(({ ctx, input }) => deleteItems(ctx.caller, { subjectKey: input.handle })),
});
