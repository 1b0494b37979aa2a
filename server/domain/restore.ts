import { z } from 'zod';
import { epochSchema } from './evidence/epoch';

export const RESTORE_PATH = '/operations/restore';

/** A tier 2 or 3 call that the journal knows of, and the restored database does not. */
export const lostActionSchema = z.object({
  at: z.string(),
  runId: z.string(),
  /** False when the run itself began in the time that was lost. */
  runKept: z.boolean(),
  /** Its request had an Idempotency-Key, so the same request made again asks before it acts. */
  keyed: z.boolean(),
  agentId: z.string(),
  skill: z.string(),
  tier: z.int(),
  messageId: z.string(),
});
export type LostAction = z.infer<typeof lostActionSchema>;

const countedSchema = z.array(z.object({ what: z.string(), count: z.int() }));

export const restoreSchema = z.object({
  foundAt: z.string(),
  /** Null when the database was found to be behind the outside checkpoints. */
  backupAt: z.string().nullable(),
  epoch: epochSchema.nullable(),
  folder: z.string(),
  journalFound: z.boolean(),
  unreadableLines: z.int(),
  unfinishedRuns: z.int(),
  voidedApprovals: z.int(),
  appliedAgain: countedSchema,
  /** Changes that were lost and are not applied again. */
  toRedo: countedSchema,
  lostActionCount: z.int(),
  /** The newest of them. */
  lostActions: z.array(lostActionSchema.extend({ agentName: z.string() })),
  released: z.object({ at: z.string(), by: z.string(), reason: z.string() }).nullable(),
});
export type Restore = z.infer<typeof restoreSchema>;
