import type { Db as JobDb } from 'pg-boss';
import type { EventRow } from '../../evidence/append';
import type { PayloadRow } from '../../evidence/payloads';
import { EVENT_ROWS, PAYLOAD_ROWS } from '../../evidence/rows';
import { createBatcher } from '../../platform/batcher';
import { RUN_HEARTBEAT_SECONDS, RUN_QUEUE, runJob } from '../../platform/jobs';
import { perPlatform } from '../../platform/platform';
import { insertInto, parameters } from '../../platform/row-set';
import type { RunState } from '../machine/state';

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
const IF_NEW = 'WHERE "runId" = ANY(ARRAY(SELECT id FROM admitted))';
// The first parameter is the queue's, and the second holds the runs.
const next = parameters(2);
const ADMIT = `
  admitted AS (
    INSERT INTO "Run" (${COLUMNS}, status, "headSeq")
    SELECT ${COLUMNS}, 'queued', 1 FROM json_populate_recordset(null::"Run", $2::text::json)
    ON CONFLICT ("principalId", "idempotencyKey") DO NOTHING
    RETURNING id, "caseId", "teamId", "createdAt"
  ),
  cases AS (
    INSERT INTO "Case" (id, "teamId", "createdAt") SELECT "caseId", "teamId", "createdAt" FROM admitted
    ON CONFLICT DO NOTHING
  ),
  events AS (${insertInto('Event', EVENT_ROWS, next, IF_NEW)}),
  payloads AS (${insertInto('Payload', PAYLOAD_ROWS, next, IF_NEW)})
  SELECT id FROM admitted`;

/**
 * Stores runs with their first event and their job, in one statement. It resolves to false for a key that
 * was used before. That run's job is made all the same, and finds nothing to claim.
 */
export const admitter = perPlatform(({ byKey, jobs, bus }) =>
  createBatcher<NewRun, boolean>({ maxSize: 128 }, async (runs) => {
    const ours = [
      JSON.stringify(runs.map(({ row }) => row)),
      ...EVENT_ROWS.values(runs.map(({ event }) => event)),
      ...PAYLOAD_ROWS.values(runs.map(({ request }) => request)),
    ];
    const lapse = `${RUN_HEARTBEAT_SECONDS} seconds`;
    const newJobs = runs.map(({ row, handedOver }) => runJob(row, row.jobId, handedOver ? lapse : undefined));
    const admitted = new Set<string>();
    const db: JobDb = {
      async executeSql(insertJobs, theirs = []) {
        const text = `WITH jobs AS (${insertJobs}), ${ADMIT}`;
        const { rows } = await byKey.query<{ id: string }>({
          name: 'admit',
          text,
          values: [...theirs, ...ours],
        });
        for (const { id } of rows) admitted.add(id);
        return { rows: [] };
      },
    };
    await jobs.insert(RUN_QUEUE, newJobs, { db });
    if (runs.some(({ handedOver }) => !handedOver)) bus.publish('run_queued');
    return runs.map(({ row }) => admitted.has(row.id));
  }),
);
