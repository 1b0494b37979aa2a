import type { Pool, PoolClient } from 'pg';
import { PgBoss, type Db as JobDb, type JobInsert } from 'pg-boss';
import type { Logger } from 'pino';
import type { Closers } from './closers';

/** One job covers one active stretch of one run. */
export const RUN_QUEUE = 'run';
export const RUN_HEARTBEAT_SECONDS = 10;

export interface RunJob {
  runId: string;
}

/** A run as its jobs need to know it. */
export interface QueuedRun {
  id: string;
  teamId: string;
  priority: number;
}

/** Jobs are grouped by team, so that workers can be shared out between teams. */
export function runJob(
  { id, teamId, priority }: QueuedRun,
  jobId: string,
  startAfter?: Date | string,
): JobInsert<RunJob> {
  return { id: jobId, data: { runId: id }, priority, group: { id: teamId }, startAfter };
}

/** Work that kept failing waits here for an operator. Nothing consumes this queue. */
export const DEAD_QUEUE = 'dead';

/** A reviewer chose an agent for a referred run. The job starts a new run in the same case. */
export const RERUN_QUEUE = 'rerun';

export interface RerunJob {
  runId: string;
  agentId: string;
  reviewId: string;
}

/** One job is one e-mail or one webhook call. */
export const DELIVERY_QUEUE = 'delivery';
/** Between its five tries. Doubling would not get from a blip to an outage in so few. */
export const DELIVERY_PAUSES_SECONDS = [2, 60, 900, 7200];

const MOST_PREPARED = 200;
const statementNames = new Map<string, string>();

/** Lets pg-boss use a pool or a client. Planning its statements takes longer than running them, so they are prepared. */
function preparing(db: Pool | PoolClient): JobDb {
  return {
    executeSql(text, values) {
      if (!values?.length) return db.query(text);
      if (!statementNames.has(text) && statementNames.size < MOST_PREPARED)
        statementNames.set(text, `job-${statementNames.size}`);
      return db.query({ name: statementNames.get(text), text, values });
    },
  };
}

export async function startJobs(
  pool: Pool,
  embedded: boolean,
  log: Logger,
  closers: Closers,
): Promise<PgBoss> {
  const boss = new PgBoss({
    db: preparing(pool),
    backend: embedded ? 'pglite' : 'postgres',
    schedule: false,
    // An embedded database has no second worker to watch for.
    superviseIntervalSeconds: embedded ? 30 : 1,
    monitorIntervalSeconds: embedded ? 30 : 1,
    openTelemetry: { enabled: false },
  });
  boss.on('error', (err) => log.error({ err }, 'The job queue reported an error'));
  await boss.start();
  closers.add(() => boss.stop({ timeout: 10_000 }));
  await boss.createQueue(DEAD_QUEUE, { retentionSeconds: 400 * 86_400 });
  await boss.createQueue(RUN_QUEUE, {
    heartbeatSeconds: RUN_HEARTBEAT_SECONDS,
    expireInSeconds: 23 * 3600,
    // A takeover is a retry to pg-boss, but it is not a failure of the run.
    retryLimit: 1000,
    deleteAfterSeconds: 3600,
  });
  await boss.createQueue(RERUN_QUEUE, {
    retryLimit: 4,
    retryDelay: 2,
    retryBackoff: true,
    deadLetter: DEAD_QUEUE,
  });
  await boss.createQueue(DELIVERY_QUEUE, {
    deadLetter: DEAD_QUEUE,
    retryLimit: DELIVERY_PAUSES_SECONDS.length,
    retryDelay: 60,
    expireInSeconds: 300,
  });
  return boss;
}
