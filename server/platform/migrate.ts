import { createHash, randomUUID } from 'node:crypto';
import { readFile, readdir } from 'node:fs/promises';
import type { ClientBase, Pool } from 'pg';
import { packagePath } from './package-path';
import { StartupError } from './startup-error';
import { VERSION, isNewer } from './version';

const MIGRATION_LOCK = 72_707_369;

/** What has written a database. */
export interface Lineage {
  migrations: string[];
  versions: string[];
}

/** Runs `body` in a transaction that no other change of the schema overlaps. */
export async function changingSchema<T>(client: ClientBase, body: () => Promise<T>): Promise<T> {
  try {
    await client.query('BEGIN');
    await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
    const result = await body();
    await client.query('COMMIT');
    return result;
  } catch (error) {
    // A lost connection cannot roll back, and its own error is the one to report.
    await client.query('ROLLBACK').catch(() => {});
    throw error;
  }
}

async function column(client: ClientBase, table: string, name: string): Promise<string[]> {
  const exists = await client.query('SELECT FROM pg_class WHERE oid = to_regclass($1)', [table]);
  if (exists.rowCount === 0) return [];
  const { rows } = await client.query<{ value: string }>(`SELECT ${name} AS value FROM ${table} ORDER BY 1`);
  return rows.map(({ value }) => value);
}

export async function lineageOf(client: ClientBase): Promise<Lineage> {
  return {
    migrations: await column(client, '_prisma_migrations', 'migration_name'),
    versions: await column(client, '"ProductVersion"', 'version'),
  };
}

async function knownMigrations(): Promise<string[]> {
  const entries = await readdir(packagePath('prisma', 'migrations'), { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])).sort();
}

/** A release can change what rows mean without changing a table, so its number counts beside its migrations. */
export async function refuseNewer(what: string, { migrations, versions }: Lineage): Promise<void> {
  const known = await knownMigrations();
  const newer = versions.find((version) => isNewer(version, VERSION));
  const unknown = migrations.find((name) => !known.includes(name));
  if (!newer && !unknown) return;
  const sign = newer ? `version ${newer}` : `it has the migration ${unknown}`;
  throw new StartupError(
    `This ${what} was written by a newer Signalbox (${sign}; this is ${VERSION}). Upgrade this one; nothing was changed.`,
  );
}

function explainDenial(error: Error): never {
  if (!error.message.includes('permission denied to create extension')) throw error;
  throw new StartupError(
    'The user in DATABASE_URL may not add pgvector. Run "CREATE EXTENSION vector" in that database as a superuser; nothing was changed.',
  );
}

/** Applies those of the named migrations that exist, in order, and records them as Prisma's own tools would. */
export async function applyMigrations(client: ClientBase, wanted: (name: string) => boolean): Promise<void> {
  const vector = await client.query(`SELECT 1 FROM pg_available_extensions WHERE name = 'vector'`);
  if (vector.rowCount === 0) {
    throw new StartupError(
      'The server in DATABASE_URL lacks the pgvector extension. Install it there first.',
    );
  }
  await client.query(`CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
    migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`);
  for (const name of (await knownMigrations()).filter(wanted)) {
    const sql = await readFile(packagePath('prisma', 'migrations', name, 'migration.sql'), 'utf8');
    await client.query(sql).catch(explainDenial);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, finished_at, migration_name, applied_steps_count)
       VALUES ($1, $2, now(), $3, 1)`,
      [randomUUID(), createHash('sha256').update(sql).digest('hex'), name],
    );
  }
}

/** Applies what is missing, all or nothing. */
export async function migrate(pool: Pool): Promise<void> {
  const client = await pool.connect();
  await changingSchema(client, async () => {
    const lineage = await lineageOf(client);
    await refuseNewer('database', lineage);
    await applyMigrations(client, (name) => !lineage.migrations.includes(name));
    if (!(await lineageOf(client)).versions.includes(VERSION))
      await client.query('INSERT INTO "ProductVersion" (version) VALUES ($1)', [VERSION]);
  }).finally(() => client.release());
}
