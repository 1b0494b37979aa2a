import { z } from 'zod';
import { runMessageSchema, type RunMessage } from '../domain/run-message';
import { priorityModeSchema } from '../domain/use-case';
import type { Platform } from '../platform/platform';
import { runStateSchema } from './machine/state';

const leaseSchema = z.object({
  id: z.string(),
  jobId: z.string(),
  teamId: z.string(),
  parentId: z.string().nullable(),
  priority: z.int(),
  principalId: z.string(),
  releaseId: z.int(),
  priorityMode: priorityModeSchema,
  dry: z.boolean(),
  version: z.int(),
  headHash: z.string(),
  clockOffsetMs: z.coerce.number(),
  createdAt: z.date(),
  state: runStateSchema,
  requestId: z.string(),
  ciphertext: z.instanceof(Buffer).nullable(),
  hasMail: z.boolean(),
});

/** A run in the hands of one driver. `ciphertext` is its request, which saves a read. */
export type Lease = z.infer<typeof leaseSchema>;

export interface Claim {
  id: string;
  jobId: string;
  teamId: string;
  /** Parses the row. It is left to the driver so that one unreadable run does not fail its neighbours. */
  open(): Lease;
}

// Raising the version fences off any driver that still believes the run is its own.
const CLAIM = `
  UPDATE "Run" r
  SET version = version + 1, "leaseEpoch" = "leaseEpoch" + 1, "jobId" = coalesce("jobId", "timerJobId"), "timerJobId" = NULL
  WHERE id = ANY($1::uuid[]) AND "endedAt" IS NULL AND coalesce("jobId", "timerJobId") = ANY($2::uuid[])
  RETURNING id, "parentId", priority, "jobId", "teamId", "principalId", "releaseId", "priorityMode", dry, version, "headHash",
    "clockOffsetMs", "createdAt", state, "requestId",
    (SELECT ciphertext FROM "Payload" WHERE id = r."requestId") AS ciphertext,
    EXISTS (SELECT 1 FROM "Inbox" WHERE "runId" = r.id) AS "hasMail"`;

/** Takes the runs that these jobs still cover. A job that has been superseded takes nothing. */
export async function claimRuns(platform: Platform, jobs: { id: string; runId: string }[]): Promise<Claim[]> {
  const values = [jobs.map(({ runId }) => runId), jobs.map(({ id }) => id)];
  const { rows } = await platform.byKey.query<Omit<Claim, 'open'>>({
    name: 'claim',
    text: CLAIM,
    values,
  });
  return rows.map((row) => ({
    id: row.id,
    jobId: row.jobId,
    teamId: row.teamId,
    open() {
      return leaseSchema.parse(row);
    },
  }));
}

export async function readInbox(
  { db }: Platform,
  runId: string,
): Promise<{ id: string; message: RunMessage }[]> {
  const rows = await db.inbox.findMany({ where: { runId }, orderBy: { id: 'asc' } });
  return rows.map(({ id, message }) => ({ id: String(id), message: runMessageSchema.parse(message) }));
}
