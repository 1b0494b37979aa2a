// Apart from the file's schema, which takes as long to load as the rest of a command takes to run.
import type { SectionName } from './config-file';

export const CONFIG_SCHEMA_PATH = '/api/v1/config/schema.json';
/** With JSON's escapes, this fits in the body of one request. */
export const MAX_CONFIG_BYTES = 800_000;

export const SECTION_NOUNS: Record<SectionName, string> = {
  useCases: 'Use case',
  queues: 'Queue',
  reviewRules: 'Review rules',
  routes: 'Route',
  entitlements: 'Entitlements',
  workflows: 'Workflow',
  budgets: 'Budget',
  pins: 'Pin',
  thresholds: 'Thresholds',
  boundaries: 'Boundary',
  alertRules: 'Alert rule',
};
