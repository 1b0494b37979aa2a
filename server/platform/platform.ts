import { mkdir } from 'node:fs/promises';
import type { PgBoss } from 'pg-boss';
import type { Logger } from 'pino';
import { createBus, type Bus } from './bus';
import { createClosers, type Closers } from './closers';
import type { Config } from './config';
import { openDatabase, type Database } from './database';
import { startJobs } from './jobs';
import { loadKeys, type Keys } from './crypto/keys';
import { createLog } from './telemetry/log';
import type { SpanStarter } from './telemetry/trace';
import { traceEndpoint } from './telemetry/trace-settings';

/** What every concern stands on. One process has one; a test may open several. */
export interface Platform extends Database {
  config: Config;
  log: Logger;
  /** Unset when traces are not exported. */
  startSpan: SpanStarter | undefined;
  keys: Keys;
  jobs: PgBoss;
  bus: Bus;
  closers: Closers;
}

export async function openPlatform(config: Config): Promise<Platform> {
  const log = createLog(config);
  const closers = createClosers((err) => log.error({ err }, 'A part failed to shut down'));
  try {
    const collector = traceEndpoint(config.environment);
    const startSpan = collector
      ? (await import('./telemetry/trace-export')).exportTraces(collector, config.environment, log, closers)
      : undefined;
    await mkdir(config.dataDir, { recursive: true, mode: 0o700 });
    const database = await openDatabase(config, log, closers);
    const keys = await loadKeys(database.db, config.keyFile);
    const jobs = await startJobs(database.pool, database.embedded !== null, log, closers);
    const bus = createBus(config.databaseUrl, database.pool, log, closers);
    return { ...database, config, log, startSpan, keys, jobs, bus, closers };
  } catch (error) {
    await closers.close();
    throw error;
  }
}

/** State that a concern keeps for the life of a platform, made on first use. */
export function perPlatform<T>(create: (platform: Platform) => T): (platform: Platform) => T {
  const made = new WeakMap<Platform, T>();
  return (platform) => {
    if (!made.has(platform)) made.set(platform, create(platform));
    return made.get(platform) as T;
  };
}

/** The address at which people reach this installation. */
export function publicUrl({ config }: Pick<Platform, 'config'>): string {
  if (config.publicUrl) return config.publicUrl;
  const host = config.host === '0.0.0.0' || config.host === '::' ? 'localhost' : config.host;
  return `http://${host.includes(':') ? `[${host}]` : host}:${config.port}`;
}
