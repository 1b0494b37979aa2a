import { v7 as uuidv7 } from 'uuid';
import { DEAD_QUEUE, RUN_QUEUE } from '../platform/jobs';
import type { Platform } from '../platform/platform';
import { enqueueRun } from '../platform/run-inbox';
import { transaction } from '../platform/transaction';

export const FAILURES_ALLOWED = 5;

/** What a dead letter holds of a run. The error's message may quote content, so only the log has it. */
export interface DeadRun {
  runId: string;
  error: string;
}

/**
 * Gives a run a new job in place of the one named, which then covers nothing. After a `failure` the job
 * waits a little, and after the fifth it is a dead letter.
 */
export function requeueRun(
  platform: Platform,
  { id, jobId }: { id: string; jobId: string | null },
  failure?: Error,
): Promise<void> {
  return transaction(platform, async (tx) => {
    const newJobId = uuidv7();
    const [run] = await tx.db.run.updateManyAndReturn({
      where: { id, jobId, endedAt: null },
      data: { jobId: newJobId, version: { increment: 1 }, failures: { increment: failure ? 1 : 0 } },
      select: { id: true, teamId: true, priority: true, failures: true },
    });
    if (!run) return;
    if (jobId) await platform.jobs.deleteJob(RUN_QUEUE, jobId, { db: tx.jobDb });
    if (!failure || run.failures < FAILURES_ALLOWED) {
      return enqueueRun(tx, run, newJobId, failure && new Date(Date.now() + 250 * 2 ** run.failures));
    }
    const data: DeadRun = { runId: id, error: failure.name };
    await platform.jobs.insert(DEAD_QUEUE, [{ id: newJobId, data }], { db: tx.jobDb });
  });
}
