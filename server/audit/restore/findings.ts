import { z } from 'zod';
import { lostActionSchema } from '../../domain/restore';

/** What a restore found and did, as its row keeps it. */
export const findingsSchema = z.object({
  journalFound: z.boolean().default(false),
  unreadableLines: z.int().default(0),
  unfinishedRuns: z.int().default(0),
  voidedApprovals: z.int().default(0),
  /** Of the budgets that were charged again with what they spent in the lost time. */
  raisedAccounts: z.array(z.string()).default([]),
  /** The lost changes that have been dealt with, by their event's hash. */
  changes: z
    .array(
      z.object({
        hash: z.string(),
        what: z.string(),
        outcome: z.enum(['applied', 'moot', 'to_redo', 'failed']),
      }),
    )
    .default([]),
  lostActions: z.array(lostActionSchema).default([]),
});
export type Findings = z.infer<typeof findingsSchema>;

export const RESTORE_STREAM = 'log:restores';
