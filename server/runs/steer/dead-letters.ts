import { v7 as uuidv7 } from 'uuid';
import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command, type CommandTx } from '../../access/command';
import { notFound } from '../../domain/errors';
import { actorOf } from '../../domain/event';
import { jsonObjectSchema } from '../../domain/json';
import type { Db } from '../../platform/database';
import { DEAD_QUEUE, RUN_QUEUE } from '../../platform/jobs';
import { enqueueRun, wakeRun } from '../../platform/run-inbox';
import { FAILURES_ALLOWED } from '../requeue';

const MOST_LISTED = 200;

export const deadLetterSchema = z.object({
  id: z.string(),
  /** The queue that it came from: run, rerun or delivery. */
  kind: z.string(),
  runId: z.string().nullable(),
  failures: z.int(),
  /** The kind of error. The server log has its message. */
  error: z.string().nullable(),
  /** The job as it was queued. It holds no content. */
  job: jsonObjectSchema,
  at: z.string(),
});
type DeadLetter = z.infer<typeof deadLetterSchema>;

async function readDeadLetters(db: Db, id: string | null): Promise<DeadLetter[]> {
  const rows = await db.$queryRaw<(Omit<DeadLetter, 'at'> & { at: Date })[]>`
    SELECT id, coalesce(source_name, ${RUN_QUEUE}) AS kind, data->>'runId' AS "runId", data AS job, created_on AS at,
      coalesce(source_retry_count + 1, ${FAILURES_ALLOWED}::int) AS failures,
      coalesce(data->>'error', source_output->>'name') AS error
    FROM pgboss.job WHERE name = ${DEAD_QUEUE} AND state = 'created' AND id = coalesce(${id}::uuid, id)
    ORDER BY created_on DESC LIMIT ${MOST_LISTED} FOR UPDATE`;
  return rows.map((row) => ({ ...row, at: row.at.toISOString() }));
}

export function listDeadLetters(caller: Caller): Promise<DeadLetter[]> {
  demand(caller, 'stops.manage');
  return readDeadLetters(caller.platform.db, null);
}

async function reviveRun(tx: CommandTx, id: string): Promise<void> {
  const jobId = uuidv7();
  const data = { jobId, failures: 0 };
  await enqueueRun(
    tx,
    await tx.db.run.update({ where: { id }, data, select: { id: true, teamId: true, priority: true } }),
    jobId,
  );
}

/** Retrying queues the work again. Discarding drops it, and ends a run as `internal_error`. */
export function settleDeadLetter(
  caller: Caller,
  id: string,
  action: 'retry' | 'discard',
): Promise<{ id: string }> {
  const { jobs } = caller.platform;
  return command(caller, 'stops.manage', async (tx) => {
    const [letter] = await readDeadLetters(tx.db, id);
    if (!letter) throw notFound('dead letter');
    const { kind, runId, job } = letter;
    const event = await tx.record(`dead_letter:${id}`, {
      type: `dead_letter.${action === 'retry' ? 'retried' : 'discarded'}`,
      runId: runId ?? undefined,
      data: { kind },
    });
    await jobs.deleteJob(DEAD_QUEUE, id, { db: tx.jobDb });
    if (kind === RUN_QUEUE && runId) {
      await reviveRun(tx, runId);
      if (action === 'discard')
        await wakeRun(tx, runId, { type: 'discard', actor: actorOf(caller.principal), cause: event });
    } else if (action === 'retry') await jobs.insert(kind, [{ data: job }], { db: tx.jobDb });

    return { result: { id }, event };
  });
}
