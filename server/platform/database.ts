import pg from 'pg';
import type { Logger } from 'pino';
import { Adapter } from './adapter';
import type { Config } from './config';
import { startEmbedded, type EmbeddedDatabase } from './embedded/embedded';
import { lockFolder } from './embedded/folder-lock';
import { PrismaClient, type Prisma } from './generated/client';
import { migrate } from './migrate';
import type { Closers } from './closers';
import { StartupError } from './startup-error';

/** The client, or a transaction of it. */
export type Db = Prisma.TransactionClient;

export interface Database {
  db: PrismaClient;
  /** For prepared SQL on hot paths. Never use it, or `db`, inside a transaction: PGlite would deadlock. */
  pool: pg.Pool;
  /** The same, for the batched writes of runs. They find their rows by key, and never wait behind a report. */
  byKey: pg.Pool;
  embedded: EmbeddedDatabase | null;
}

// A prepared statement keeps its plan as a table grows, so one made for a small table must not scan it.
const BY_KEY = 'SET enable_seqscan = off; SET plan_cache_mode = force_generic_plan';

export function embeddedConnection({ host }: EmbeddedDatabase): pg.ClientConfig {
  return { host, port: 5432, user: 'postgres', database: 'postgres', ssl: false };
}

export function cannotConnect(error: Error & { code?: string }): never {
  throw new StartupError(`Cannot connect to the database in DATABASE_URL: ${error.message || error.code}.`);
}

export async function openDatabase(config: Config, log: Logger, closers: Closers): Promise<Database> {
  let embedded: EmbeddedDatabase | null = null;
  if (!config.databaseUrl) {
    closers.add(lockFolder(config.dataDir));
    const started = (embedded = await startEmbedded(config.dataDir));
    closers.add(() => started.stop());
  }
  // PGlite has one session. Several connections to it would interleave and return wrong results.
  const connection = embedded
    ? { ...embeddedConnection(embedded), idleTimeoutMillis: 0 }
    : { connectionString: config.databaseUrl, connectionTimeoutMillis: 30_000 };
  function openPool(max: number, setUp: string): pg.Pool {
    // Prisma sends times without an offset. Compiling a query takes longer than any of ours takes to run.
    const onConnect = (client: pg.ClientBase): Promise<unknown> =>
      client.query(`SET TIME ZONE 'UTC'; SET jit = off; ${setUp}`);
    const pool = new pg.Pool({ ...connection, max, onConnect });
    pool.on('error', (err) => log.warn({ err }, 'An idle database connection was lost'));
    // A connection that drops while it is checked out fails its query; the event needs no second report.
    pool.on('connect', (client) => client.on('error', () => {}));
    closers.add(() => pool.end());
    return pool;
  }
  // The pool replaces a connection after a failed query, and PGlite's one session would still hold the
  // prepared statements that the new one is about to name.
  const pool = embedded ? openPool(1, 'DEALLOCATE ALL') : openPool(16, '');
  const byKey = embedded ? pool : openPool(4, BY_KEY);

  await pool.query('SELECT 1').catch(cannotConnect);
  await migrate(pool);
  const db = new PrismaClient({
    adapter: new Adapter(pool),
    transactionOptions: { maxWait: 60_000, timeout: 60_000 },
  });
  closers.add(() => db.$disconnect());
  return { db, pool, byKey, embedded };
}

/** Marks a value as fit for a JSON column. Reading it back goes through a schema. */
export function asJson(value: object): Prisma.InputJsonValue {
  return value;
}
