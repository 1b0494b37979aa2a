import { z } from 'zod';
import { importedSchema } from '../../domain/knowledge';
import { byKey, changeDocument, changeSchema, markReviewed } from '../../knowledge/corpus/change';
import { sourceEffects, sourceEffectsSchema } from '../../knowledge/corpus/effects';
import { batchSchema, importTexts } from '../../knowledge/corpus/import';
import {
  citedDocument,
  corpusOverview,
  documentPageSchema,
  documentQuerySchema,
  documentSchema,
  getDocument,
  listDocuments,
} from '../../knowledge/corpus/list';
import { eraseDocument, withdrawSource, withdrawalSchema } from '../../knowledge/corpus/withdraw';
import { foundSchema, searchCorpus, trialSchema } from '../../knowledge/retrieval/search';
import {
  listSnapshots,
  newSnapshotSchema,
  serve,
  servingSchema,
  snapshotListSchema,
  takeSnapshot,
} from '../../knowledge/snapshots';
import { listOf, procedure, rest, router } from '../trpc';

const named = z.object({ id: z.string() });
const saved = z.object({ key: z.string(), version: z.int() });

export const knowledgeRouter = router({
  overview: procedure.query(({ ctx }) => corpusOverview(ctx.caller)),
  cited: procedure.input(byKey).query(({ ctx, input }) => citedDocument(ctx.caller, input.id)),
  list: procedure
    .meta(rest('GET', '/knowledge/documents', 'List the documents of the corpus, the newest first'))
    .input(documentQuerySchema)
    .output(documentPageSchema)
    .query(({ ctx, input }) => listDocuments(ctx.caller, input)),
  import: procedure
    .meta(rest('POST', '/knowledge/documents', 'Import texts. Files go to /knowledge/files.'))
    .input(batchSchema)
    .output(listOf(importedSchema))
    .mutation(({ ctx, input }) => importTexts(ctx.caller, input)),
  get: procedure
    .meta(rest('GET', '/knowledge/documents/{id}', 'One document, with its text'))
    .input(byKey)
    .output(documentSchema)
    .query(({ ctx, input }) => getDocument(ctx.caller, input.id)),
  change: procedure
    .meta(
      rest(
        'PATCH',
        '/knowledge/documents/{id}',
        'Change a document’s owner, domain, dates or what it supersedes',
      ),
    )
    .input(changeSchema)
    .output(named)
    .mutation(({ ctx, input }) => changeDocument(ctx.caller, input)),
  markReviewed: procedure
    .meta(rest('POST', '/knowledge/documents/{id}/review', 'Confirm that a document is still right'))
    .input(byKey)
    .output(named)
    .mutation(({ ctx, input }) => markReviewed(ctx.caller, input.id)),
  effects: procedure
    .meta(
      rest(
        'GET',
        '/knowledge/documents/{id}/effects',
        'The runs, memory and snapshots that rest on a document',
      ),
    )
    .input(byKey)
    .output(sourceEffectsSchema)
    .query(({ ctx, input }) => sourceEffects(ctx.caller, input.id)),
  withdraw: procedure
    .meta(
      rest(
        'POST',
        '/knowledge/documents/{id}/withdraw',
        'Withdraw a document at once, and list the runs that used it',
      ),
    )
    .input(withdrawalSchema)
    .output(sourceEffectsSchema)
    .mutation(({ ctx, input }) => withdrawSource(ctx.caller, input)),
  erase: procedure
    .meta(rest('DELETE', '/knowledge/documents/{id}', 'Erase the text of a withdrawn document'))
    .input(byKey)
    .output(named)
    .mutation(({ ctx, input }) => eraseDocument(ctx.caller, input.id)),
  // A POST, so that the query stays out of addresses and their logs.
  search: procedure
    .meta(rest('POST', '/knowledge/search', 'Try a search. Agents use the tool corpus.search.'))
    .input(trialSchema)
    .output(foundSchema)
    .mutation(({ ctx, input }) => searchCorpus(ctx.caller, input)),

  snapshots: procedure
    .meta(rest('GET', '/knowledge/snapshots', 'List the snapshots, and say what is being served'))
    .input(z.void())
    .output(snapshotListSchema)
    .query(({ ctx }) => listSnapshots(ctx.caller)),
  takeSnapshot: procedure
    .meta(rest('POST', '/knowledge/snapshots', 'Take a snapshot of the corpus'))
    .input(newSnapshotSchema)
    .output(saved)
    .mutation(({ ctx, input }) => takeSnapshot(ctx.caller, input)),
  serve: procedure
    .meta(
      rest(
        'PATCH',
        '/knowledge/serving',
        'Name a snapshot in a new release, or fall back to the last known good',
      ),
    )
    .input(servingSchema.partial())
    .output(saved)
    .mutation(({ ctx, input }) => serve(ctx.caller, input)),
});
