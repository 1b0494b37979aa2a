import { v7 as uuidv7 } from 'uuid';
import { RUN_QUEUE, type RunJob } from '../platform/jobs';
import type { Platform } from '../platform/platform';
import { transaction } from '../platform/transaction';

const PAUSE_AFTER_FAILURE_SECONDS = 1;

/** Gives a run a new job in place of the one named, which then covers nothing. */
export function requeueRun(
  platform: Platform,
  { id, jobId }: { id: string; jobId: string | null },
  { failed = false }: { failed?: boolean } = {},
): Promise<void> {
  return transaction(platform, async (tx) => {
    const [run] = await tx.db.run.updateManyAndReturn({
      where: { id, jobId, endedAt: null },
      data: { jobId: uuidv7(), version: { increment: 1 }, failures: { increment: failed ? 1 : 0 } },
      select: { jobId: true, failures: true },
    });
    if (!run?.jobId) return;
    const startAfter = failed ? Math.min(PAUSE_AFTER_FAILURE_SECONDS * run.failures ** 2, 300) : undefined;
    const options = { db: tx.jobDb };
    if (jobId) await platform.jobs.deleteJob(RUN_QUEUE, jobId, options);
    await platform.jobs.send(RUN_QUEUE, { runId: id } satisfies RunJob, {
      id: run.jobId,
      startAfter,
      ...options,
    });
    tx.hint('run_queued');
  });
}
