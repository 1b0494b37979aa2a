import { z } from 'zod';
import { requestSchema } from '../domain/plan';
import { runMessageSchema, type RunMessage } from '../domain/run-message';
import { priorityModeSchema } from '../domain/use-case';
import { openPayload } from '../evidence/payloads';
import type { Platform } from '../platform/platform';
import { runStateSchema } from './machine/state';

const leaseSchema = z.object({
  id: z.string(),
  jobId: z.string(),
  teamId: z.string(),
  principalId: z.string(),
  releaseId: z.int(),
  priorityMode: priorityModeSchema,
  dry: z.boolean(),
  version: z.int(),
  headHash: z.string(),
  failures: z.int(),
  clockOffsetMs: z.coerce.number(),
  createdAt: z.date(),
  state: runStateSchema,
  requestId: z.string(),
  ciphertext: z.instanceof(Buffer).nullable(),
  hasMail: z.boolean(),
});

/** A run in the hands of one driver. `known` holds the payloads that came with it. */
export type Lease = Omit<z.infer<typeof leaseSchema>, 'ciphertext'> & { known: Map<string, unknown> };

export interface Claim {
  id: string;
  jobId: string;
  /** Parses the row. It is left to the driver so that one unreadable run does not fail its neighbours. */
  open(): Lease;
}

// Raising the version fences off any driver that still believes the run is its own.
const CLAIM = `
  UPDATE "Run" r SET version = version + 1, "leaseEpoch" = "leaseEpoch" + 1
  WHERE id = ANY($1::uuid[]) AND "jobId" = ANY($2::uuid[])
  RETURNING id, "jobId", "teamId", "principalId", "releaseId", "priorityMode", dry, version, "headHash",
    failures, "clockOffsetMs", "createdAt", state, "requestId",
    (SELECT ciphertext FROM "Payload" WHERE id = r."requestId") AS ciphertext,
    EXISTS (SELECT 1 FROM "Inbox" WHERE "runId" = r.id) AS "hasMail"`;

/** Takes the runs that these jobs still cover. A job that has been superseded takes nothing. */
export async function claimRuns(platform: Platform, jobs: { id: string; runId: string }[]): Promise<Claim[]> {
  const values = [jobs.map(({ runId }) => runId), jobs.map(({ id }) => id)];
  const { rows } = await platform.pool.query<{ id: string; jobId: string }>({
    name: 'claim',
    text: CLAIM,
    values,
  });
  return rows.map((row) => ({
    id: row.id,
    jobId: row.jobId,
    open() {
      const { ciphertext, ...lease } = leaseSchema.parse(row);
      const known = new Map<string, unknown>();
      const id = lease.requestId;
      if (ciphertext) known.set(id, requestSchema.parse(openPayload(platform.keys, { id, ciphertext })));
      return { ...lease, known };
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
