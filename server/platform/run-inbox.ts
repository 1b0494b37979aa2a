import { v7 as uuidv7 } from 'uuid';
import type { RunMessage } from '../domain/run-message';
import { RUN_QUEUE, runJob, type QueuedRun } from './jobs';
import type { Tx } from './transaction';

/** Take this before touching a run's waits or reviews. One order of locks means no deadlock. */
export async function lockRun(tx: Tx, runId: string): Promise<void> {
  await tx.db.$executeRaw`SELECT 1 FROM "Run" WHERE id = ${runId}::uuid FOR NO KEY UPDATE`;
}

export async function enqueueRun(tx: Tx, run: QueuedRun, jobId: string, startAfter?: Date): Promise<void> {
  // Work that has begun goes ahead of new work of the same priority.
  const job = runJob({ ...run, priority: run.priority + 1 }, jobId, startAfter);
  await tx.platform.jobs.insert(RUN_QUEUE, [job], { db: tx.jobDb });
  if (!startAfter) tx.hint('run_queued');
}

/** Leaves a message for the run's driver, and gives the run a job unless it has one. */
export async function wakeRun(tx: Tx, runId: string, message: RunMessage): Promise<void> {
  const jobId = uuidv7();
  // The row lock orders this against the driver's last look at the inbox before it lets go of the run.
  const [run] = await tx.db.$queryRaw<(QueuedRun & { jobId: string })[]>`
    WITH woken AS (
      UPDATE "Run"
      SET "jobId" = coalesce("jobId", ${jobId}::uuid), "clockOffsetMs" = least("clockOffsetMs", ${tx.clockOffsetMs}::bigint)
      WHERE id = ${runId}::uuid AND "endedAt" IS NULL
      RETURNING id, "jobId", "teamId", priority
    ),
    mail AS (INSERT INTO "Inbox" ("runId", message) SELECT id, ${JSON.stringify(message)}::text::jsonb FROM woken)
    SELECT * FROM woken`;
  if (!run) return;
  if (run.jobId === jobId) await enqueueRun(tx, run, jobId);
  else tx.hint('run_inbox', runId);
}

/** Ends a wait with a message. Of all who race to do so exactly one gets true. */
export async function resolveWait(
  tx: Tx,
  runId: string,
  message: Extract<RunMessage, { waitId: string }>,
): Promise<boolean> {
  // The subquery takes the run's lock before the wait's.
  const count = await tx.db.$executeRaw`
    UPDATE "Wait" SET "resolvedAt" = ${tx.now}
    WHERE id = ${message.waitId}::uuid AND "resolvedAt" IS NULL
      AND "runId" = (SELECT id FROM "Run" WHERE id = ${runId}::uuid FOR NO KEY UPDATE)`;
  if (count === 1) await wakeRun(tx, runId, message);
  return count === 1;
}
