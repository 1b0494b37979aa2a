import { z } from 'zod';
import { instantSchema } from '../instant';
import { plainText } from '../json';
import { runStatusSchema } from '../run-status';

export const MAX_SAMPLE = 1000;

/** What the workspace searches by. The screen, the CSV and the bundle all take these names. */
export const filterFields = {
  /** Runs that began from this instant, and before `to`. */
  from: instantSchema.optional(),
  to: instantSchema.optional(),
  teamId: z.uuid().optional(),
  useCase: plainText(64).optional(),
  principalId: z.uuid().optional(),
  caseId: z.uuid().optional(),
  agentId: z.uuid().optional(),
  versionId: z.uuid().optional(),
  /** The id of a skill or a tool. */
  capability: plainText(200).optional(),
  source: z.string().max(200).optional(),
  reviewerId: z.uuid().optional(),
  /** The highest tier that the run called or proposed. */
  tier: z.enum(['1', '2', '3']).optional(),
  status: runStatusSchema.optional(),
  /** How many to draw at random from those that match. The same seed draws the same runs. */
  sample: z.coerce.number<string | number>().int().min(1).max(MAX_SAMPLE).optional(),
  seed: plainText(100).min(1).optional(),
};

export const filterSchema = z.strictObject(filterFields);
export type Filter = z.output<typeof filterSchema>;

export const FILTER_NAMES = filterSchema.keyof().options;
