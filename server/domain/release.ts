import { z } from 'zod';
import { isJsonObject, type JsonObject } from './json';

/**
 * The kinds of configuration that a manifest names, which a candidate holds back and a rollback restores.
 * Every other kind, and each field under `atOnce`, is a matter of today and takes effect when it is saved.
 */
export const PARTS: Record<string, { label: string; atOnce?: string[] }> = {
  model_route: { label: 'Model routes' },
  prompt_template: { label: 'Prompt templates' },
  agent_version: { label: 'Agent versions' },
  tool_version: { label: 'Tool versions' },
  knowledge: { label: 'Knowledge', atOnce: ['lastKnownGood', 'fallingBack'] },
  workflow: { label: 'Workflows' },
  use_case: { label: 'Use cases', atOnce: ['retention'] },
  review_rules: { label: 'Review rules' },
  thresholds: { label: 'Evaluation thresholds' },
};

/** What a manifest names of one configured thing. Null for a retired key, and for a kind that it leaves out. */
export function releasedPart(kind: string, body: unknown): JsonObject | null {
  const part = PARTS[kind];
  if (!part || !isJsonObject(body)) return null;
  return Object.fromEntries(Object.entries(body).filter(([field]) => !part.atOnce?.includes(field)));
}

/** Each of these is a share of cases. */
const RATES = [
  'errors',
  'referrals',
  'invalidCalls',
  'unsourced',
  'denials',
  'overrides',
  'queueLoad',
] as const;
export const rateSchema = z.enum(RATES);
export type Rate = z.infer<typeof rateSchema>;

export const measureSchema = z.enum([...RATES, 'cost']);
export type Measure = z.infer<typeof measureSchema>;

/** What a canary is judged on: the name, and what is counted. */
export const MEASURES: Record<Measure, [label: string, meaning: string]> = {
  errors: ['Errors', 'A run failed or ran out of a limit, or its answer was marked wrong.'],
  referrals: ['Referrals', 'A run was handed to a person.'],
  invalidCalls: [
    'Invalid tool calls',
    'A call or plan broke a contract or a precondition, or named no tool.',
  ],
  unsourced: ['Answers without a valid source', 'An answer or an action cited nothing that was valid.'],
  denials: ['Authority denials', 'A call was beyond the requester’s or the use case’s authority.'],
  overrides: ['Overrides', 'A reviewer edited or rejected a proposal.'],
  queueLoad: ['Queue load', 'The case put an item in a review queue.'],
  cost: ['Cost per resolved case', 'All that the cases cost, over those that were resolved.'],
};

const rise = (tolerated: number): z.ZodDefault<z.ZodNumber> => z.number().min(0).max(10).default(tolerated);

export const thresholdsSchema = z.strictObject({
  /** The gate fails on a smaller evaluation set than this. */
  minCases: z.int().min(0).max(500).default(0),
  /** How many cases may fail that pass under the live release. */
  maxRegressions: z.int().min(0).max(500).default(0),
  minPassRate: z.number().min(0).max(1).default(0),
  /** The most that a canary with nothing wrong risks being rolled back, over all measures and its whole life. */
  falseAlarmRate: z.number().min(0.001).max(0.2).default(0.05),
  /** By how much each measure may rise: 0.1 is a tenth more than the live release's. */
  tolerance: z
    .strictObject({
      errors: rise(0.1),
      referrals: rise(0.1),
      invalidCalls: rise(0),
      unsourced: rise(0),
      denials: rise(0),
      overrides: rise(0.1),
      queueLoad: rise(0.1),
      cost: rise(0.1),
    })
    .prefault({}),
});
export type Thresholds = z.infer<typeof thresholdsSchema>;

/** What a release does with the request behind a reviewer's override: whether that passes, and in words. */
export const FATES = {
  corrected: [true, 'Proposes what the reviewer corrected it to'],
  avoided: [true, 'Does not take the rejected action'],
  held: [true, 'Holds the action for a person'],
  unreviewed: [false, 'Takes the action with no review'],
  lost: [false, 'Does not take the action that the reviewer wanted'],
} as const;
export type Fate = keyof typeof FATES;
export const fateSchema = z.enum(Object.keys(FATES) as [Fate, ...Fate[]]);

/** What a person found when they reconciled an effect. */
export const FINDINGS = {
  stands: 'It stands',
  reversed: 'It was put right',
  did_not_happen: 'It did not happen',
};
export const findingSchema = z.enum(['stands', 'reversed', 'did_not_happen']);

export const rollbackPath = (id: string): string => `/releases/rollbacks/${id}`;
