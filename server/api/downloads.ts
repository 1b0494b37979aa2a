import type { ZodType } from 'zod';
import type { Caller } from '../access/caller';
import { bundleExportSchema, exportBundle, exportRun, runExportSchema } from '../audit/bundle/export';
import { exportPopulation } from '../audit/export-population';
import { checkpointFile, keyFile, verifierFile } from '../audit/files';
import { exportReport, reportQuerySchema } from '../audit/reports/standing';
import { exportLostActions } from '../audit/restore/status';
import type { Download } from '../domain/download';
import { costsExportSchema, exportCosts } from '../insights/costs/export';
import { filterSchema } from '../domain/evidence/filter';
import { adoptionExportSchema, exportAdoption } from '../insights/export';
import { exportOversight, oversightExportSchema } from '../insights/oversight/export';
import { exportMemory, memoryExportSchema } from '../knowledge/memory/view';
import { exportOperations, operationsExportSchema } from '../operations/export';
import { exportCanary } from '../operations/releases/canary/report';
import { exportEffects } from '../operations/releases/effects/list';
import { exportFeedback, feedbackQuerySchema } from '../review/feedback/export';
import { answerFile, answerFileSchema } from '../runs/read/answer-file';
import { exportInventory } from '../tools/inventory/export';
import { inventoryExportSchema } from '../tools/inventory/read';
import { parseInput } from './errors';
import { byId } from './trpc';

export interface DownloadRoute {
  /** Under /api/v1, with parameters written as in OpenAPI. */
  path: string;
  summary: string;
  contentType: string;
  /** Describes the path and query parameters. */
  input?: ZodType;
  /** `input` holds the path and query parameters, unparsed. */
  get(caller: Caller, input: unknown): Promise<Download>;
}

function taking<Input>(
  input: ZodType<Input>,
  get: (caller: Caller, input: Input) => Promise<Download>,
): Pick<DownloadRoute, 'input' | 'get'> {
  return { input, get: (caller, given) => get(caller, parseInput(input, given)) };
}

/** The GET calls that answer with a file instead of JSON. */
export const DOWNLOADS: DownloadRoute[] = [
  {
    path: '/runs/{id}/files/{index}',
    summary: 'A file of a run’s answer',
    // Never the agent's own media type: a page that it sent must not run on this origin.
    contentType: 'application/octet-stream',
    ...taking(answerFileSchema, answerFile),
  },
  {
    path: '/memory/export',
    summary: 'All that is remembered about one subject, as JSON',
    contentType: 'application/json',
    ...taking(memoryExportSchema, exportMemory),
  },
  {
    path: '/costs/export',
    summary: 'One table of the Costs screen, as CSV',
    contentType: 'text/csv',
    ...taking(costsExportSchema, exportCosts),
  },
  {
    path: '/inventory/export',
    summary: 'The inventory of actions, as CSV',
    contentType: 'text/csv',
    ...taking(inventoryExportSchema, exportInventory),
  },
  {
    path: '/operations/export',
    summary: 'One table of the Operations screen, as CSV',
    contentType: 'text/csv',
    ...taking(operationsExportSchema, exportOperations),
  },
  {
    path: '/adoption/export',
    summary: 'One table of the Adoption screen, as CSV',
    contentType: 'text/csv',
    ...taking(adoptionExportSchema, exportAdoption),
  },
  {
    path: '/runs/{id}/evidence',
    summary: 'One run’s evidence, as a signed zip',
    contentType: 'application/zip',
    ...taking(runExportSchema, exportRun),
  },
  {
    path: '/oversight/export',
    summary: 'One table of the Oversight screen, as CSV',
    contentType: 'text/csv',
    ...taking(oversightExportSchema, exportOversight),
  },
  {
    path: '/feedback/export',
    summary: 'Reviewers’ edits and rejections as labelled cases, in JSONL',
    contentType: 'application/x-ndjson',
    ...taking(feedbackQuerySchema, exportFeedback),
  },
  {
    path: '/evidence/runs',
    summary: 'The population of runs, as CSV',
    contentType: 'text/csv',
    ...taking(filterSchema, exportPopulation),
  },
  {
    path: '/evidence/key',
    summary: 'The public signing key, as PEM',
    contentType: 'text/plain',
    get: keyFile,
  },
  {
    path: '/evidence/bundle',
    summary: 'The evidence of many runs, as a signed zip',
    contentType: 'application/zip',
    ...taking(bundleExportSchema, exportBundle),
  },
  {
    path: '/evidence/reports/{name}/csv',
    summary: 'A whole standing report (tier-3, oversight or roles), as CSV',
    contentType: 'text/csv',
    ...taking(reportQuerySchema, exportReport),
  },
  {
    path: '/evidence/checkpoint',
    summary: 'A fresh signed checkpoint, to keep and to check later bundles against',
    contentType: 'application/json',
    get: checkpointFile,
  },
  {
    path: '/releases/canaries/{id}/csv',
    summary: 'A canary’s figures, as CSV',
    contentType: 'text/csv',
    ...taking(byId, (caller, { id }) => exportCanary(caller, id)),
  },
  {
    path: '/releases/rollbacks/{id}/csv',
    summary: 'The effects of a rollback, with their procedures and sign-offs, as CSV',
    contentType: 'text/csv',
    ...taking(byId, (caller, { id }) => exportEffects(caller, id)),
  },
  {
    path: '/restore/actions',
    summary: 'The actions that were sent in the time that the last restore lost, as CSV',
    contentType: 'text/csv',
    get: exportLostActions,
  },
  {
    path: '/evidence/verifier',
    summary: 'The verifier, as one file that needs only Node',
    contentType: 'text/javascript',
    get: verifierFile,
  },
];
