import type { Pool } from 'pg';
import { PgBoss } from 'pg-boss';
import type { Logger } from 'pino';
import type { Closers } from './closers';

/** One job covers one active stretch of one run. */
export const RUN_QUEUE = 'run';
export const RUN_HEARTBEAT_SECONDS = 10;

export interface RunJob {
  runId: string;
}

export async function startJobs(
  pool: Pool,
  embedded: boolean,
  log: Logger,
  closers: Closers,
): Promise<PgBoss> {
  const boss = new PgBoss({
    db: { executeSql: (text, values) => pool.query(text, values) },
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
  await boss.createQueue(RUN_QUEUE, {
    heartbeatSeconds: RUN_HEARTBEAT_SECONDS,
    expireInSeconds: 23 * 3600,
    // A takeover is a retry to pg-boss, but it is not a failure of the run.
    retryLimit: 1000,
    deleteAfterSeconds: 3600,
  });
  return boss;
}
