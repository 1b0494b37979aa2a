import { fromPrisma, type Db as JobDb } from 'pg-boss';
import type { Topic } from './bus';
import type { Db } from './database';
import type { Platform } from './platform';

/** An open transaction. It must not stay open across a network call. */
export interface Tx {
  db: Db;
  platform: Platform;
  /** The time to record, fixed for the whole transaction. Leases and expiries use the database's clock. */
  now: Date;
  clockOffsetMs: number;
  /** Pass as the `db` option of pg-boss, so that a job commits with its cause. */
  jobDb: JobDb;
  /** Publishes a hint once the transaction has committed. */
  hint(topic: Topic, id?: string): void;
}

/** For housekeeping and for the two doors, `command` and `commit`. Callers' writes go through `command`. */
export async function transaction<T>(
  platform: Platform,
  body: (tx: Tx) => Promise<T>,
  clockOffsetMs = 0,
): Promise<T> {
  const hints: [Topic, string | undefined][] = [];
  const result = await platform.db.$transaction((db) =>
    body({
      db,
      platform,
      now: new Date(Date.now() - clockOffsetMs),
      clockOffsetMs,
      jobDb: fromPrisma(db),
      hint: (topic, id) => void hints.push([topic, id]),
    }),
  );
  for (const [topic, id] of hints) platform.bus.publish(topic, id);
  return result;
}

/** Holds a named lock until the transaction ends. */
export async function lockName(tx: Tx, name: string): Promise<void> {
  await tx.db.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${name}, 0))`;
}

export async function databaseNow(db: Db): Promise<Date> {
  const [row] = await db.$queryRaw<[{ now: Date }]>`SELECT clock_timestamp() AS now`;
  return row.now;
}
