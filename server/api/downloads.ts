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
import { exportMemory, memoryExportSchema } from '../knowledge/memory/view';
import { exportOperations, operationsExportSchema } from '../operations/export';
import { exportCanary } from '../operations/releases/canary/report';
import { exportEffects } from '../operations/releases/effects/list';
import { exportFeedback, feedbackQuerySchema } from '../review/feedback/export';
import { exportOversight, oversightExportSchema } from '../review/oversight/export';
import { answerFile, answerFileSchema } from '../runs/answer-file';
import { exportInventory, inventoryExportSchema } from '../tools/inventory/read';
import { parseInput } from './errors';
import { byId } from './trpc';

export interface DownloadRoute {
  /** Under /api/v1, with parameters written as in OpenAPI. */
  path: string;
  summary: string;
  contentType: string;
  /** `input` holds the path and query parameters, unparsed. */
  get(caller: Caller, input: unknown): Promise<Download>;
}

/** The GET calls that answer with a file instead of JSON. */
export const DOWNLOADS: DownloadRoute[] = [
  {
    path: '/runs/{id}/files/{index}',
    summary: 'A file of a run’s answer',
    // Never the agent's own media type: a page that it sent must not run on this origin.
    contentType: 'application/octet-stream',
    get: (caller, input) => answerFile(caller, parseInput(answerFileSchema, input)),
  },
  {
    path: '/memory/export',
    summary: 'All that is remembered about one subject, as JSON. Takes handle.',
    contentType: 'application/json',
    get: (caller, input) => exportMemory(caller, parseInput(memoryExportSchema, input)),
  },
  {
    path: '/costs/export',
    summary: 'One table of the Costs screen, as CSV. Takes by, from, to and zone.',
    contentType: 'text/csv',
    get: (caller, input) => exportCosts(caller, parseInput(costsExportSchema, input)),
  },
  {
    path: '/inventory/export',
    summary: 'The inventory of actions, as CSV. Takes at, tier, domain and q.',
    contentType: 'text/csv',
    get: (caller, input) => exportInventory(caller, parseInput(inventoryExportSchema, input)),
  },
  {
    path: '/operations/export',
    summary:
      'One table of the Operations screen, as CSV. Takes table, and minutes or the what-if of the forecast.',
    contentType: 'text/csv',
    get: (caller, input) => exportOperations(caller, parseInput(operationsExportSchema, input)),
  },
  {
    path: '/adoption/export',
    summary: 'One table of the Adoption screen, as CSV. Takes table, from, to and zone.',
    contentType: 'text/csv',
    get: (caller, input) => exportAdoption(caller, parseInput(adoptionExportSchema, input)),
  },
  {
    path: '/runs/{id}/evidence',
    summary: 'One run’s evidence, as a signed zip. Takes content and since.',
    contentType: 'application/zip',
    get: (caller, input) => exportRun(caller, parseInput(runExportSchema, input)),
  },
  {
    path: '/oversight/export',
    summary: 'One table of the Oversight screen, as CSV. Takes table, from, to, zone and queueKey.',
    contentType: 'text/csv',
    get: (caller, input) => exportOversight(caller, parseInput(oversightExportSchema, input)),
  },
  {
    path: '/feedback/export',
    summary:
      'Reviewers’ edits and rejections as labelled cases, in JSONL. Takes agentId, reason and queueKey.',
    contentType: 'application/x-ndjson',
    get: (caller, input) => exportFeedback(caller, parseInput(feedbackQuerySchema, input)),
  },
  {
    path: '/evidence/runs',
    summary: 'The population of runs, as CSV. Takes the filters of /evidence/search.',
    contentType: 'text/csv',
    get: (caller, input) => exportPopulation(caller, parseInput(filterSchema, input)),
  },
  {
    path: '/evidence/key',
    summary: 'The public signing key, as PEM',
    contentType: 'text/plain',
    get: keyFile,
  },
  {
    path: '/evidence/bundle',
    summary:
      'The evidence of many runs, as a signed zip. Takes the filters of /evidence/search, content, administration, since and exportId.',
    contentType: 'application/zip',
    get: (caller, input) => exportBundle(caller, parseInput(bundleExportSchema, input)),
  },
  {
    path: '/evidence/reports/{name}/csv',
    summary: 'A whole standing report (tier-3, oversight or roles), as CSV. Takes from, to and teamId.',
    contentType: 'text/csv',
    get: (caller, input) => exportReport(caller, parseInput(reportQuerySchema, input)),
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
    get: (caller, input) => exportCanary(caller, parseInput(byId, input).id),
  },
  {
    path: '/releases/rollbacks/{id}/csv',
    summary: 'The effects of a rollback, with their procedures and sign-offs, as CSV',
    contentType: 'text/csv',
    get: (caller, input) => exportEffects(caller, parseInput(byId, input).id),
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
