import type { EventRow } from '../evidence/append';
import type { PayloadRow } from '../evidence/payloads';
import { createBatcher } from '../platform/batcher';
import { RUN_HEARTBEAT_SECONDS, RUN_QUEUE, preparing, runJob } from '../platform/jobs';
import { perPlatform } from '../platform/platform';
import type { RunState } from './machine/state';
import { eventsParameter, insertEvents, insertPayloads, payloadsParameter } from '../evidence/rows';

export interface NewRun {
  row: {
    id: string;
    caseId: string;
    teamId: string;
    principalId: string;
    releaseId: number;
    useCaseKey: string;
    priorityMode: string;
    priority: number;
    parentId: string | null;
    depth: number;
    origin: string;
    requestId: string;
    idempotencyKey: string | undefined;
    state: RunState;
    jobId: string;
    headHash: string;
    clockOffsetMs: number;
    createdAt: Date;
  };
  event: EventRow;
  request: PayloadRow;
  /** This process will drive it at once. */
  handedOver: boolean;
}

const COLUMNS = `id, "caseId", "teamId", "principalId", "releaseId", "useCaseKey", "priorityMode", origin,
  priority, "parentId", depth,
  "requestId", "idempotencyKey", state, "jobId", "headHash", "clockOffsetMs", "createdAt"`;
const IF_NEW = 'WHERE "runId" IN (SELECT id FROM admitted)';
const ADMIT = `
  WITH admitted AS (
    INSERT INTO "Run" (${COLUMNS}, status, "headSeq")
    SELECT ${COLUMNS}, 'queued', 1 FROM json_populate_recordset(null::"Run", $1::text::json)
    ON CONFLICT ("principalId", "idempotencyKey") DO NOTHING
    RETURNING id, "caseId", "teamId", "createdAt"
  ),
  cases AS (
    INSERT INTO "Case" (id, "teamId", "createdAt") SELECT "caseId", "teamId", "createdAt" FROM admitted
    ON CONFLICT DO NOTHING
  ),
  events AS (${insertEvents('$2', IF_NEW)}),
  payloads AS (${insertPayloads('$3', IF_NEW)})
  SELECT id FROM admitted`;

/** Stores runs with their first event and their job. It resolves to false for a key that was used before. */
export const admitter = perPlatform(({ pool, jobs, bus }) =>
  createBatcher<NewRun, boolean>({ maxSize: 128 }, async (runs) => {
    const values = [
      JSON.stringify(runs.map(({ row }) => row)),
      eventsParameter(runs.map(({ event }) => event)),
      payloadsParameter(runs.map(({ request }) => request)),
    ];
    const client = await pool.connect();
    try {
      await client.query('BEGIN');
      const { rows } = await client.query<{ id: string }>({
        name: 'admit',
        text: ADMIT,
        values,
      });
      const admitted = new Set(rows.map(({ id }) => id));
      const lapse = `${RUN_HEARTBEAT_SECONDS} seconds`;
      const newJobs = runs.flatMap(({ row, handedOver }) =>
        admitted.has(row.id) ? runJob(row, row.jobId, handedOver ? lapse : undefined) : [],
      );
      await jobs.insert(RUN_QUEUE, newJobs, { db: preparing(client) });
      await client.query('COMMIT');
      if (runs.some(({ handedOver }) => !handedOver)) bus.publish('run_queued');
      return runs.map(({ row }) => admitted.has(row.id));
    } catch (error) {
      await client.query('ROLLBACK');
      throw error;
    } finally {
      client.release();
    }
  }),
);
