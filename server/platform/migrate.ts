import { createHash, randomUUID } from 'node:crypto';
import { readFile, readdir } from 'node:fs/promises';
import type { Pool, PoolClient } from 'pg';
import { packagePath } from './package-path';
import { StartupError } from './startup-error';

const MIGRATION_LOCK = 72_707_369;

/** Applies what is missing, all or nothing, and records it as Prisma's own tools would. */
export async function migrate(pool: Pool): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query('BEGIN');
    await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
    await applyMissing(client);
    await client.query('COMMIT');
  } catch (error) {
    await client.query('ROLLBACK');
    throw error;
  } finally {
    client.release();
  }
}

async function applyMissing(client: PoolClient): Promise<void> {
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
  const { rows } = await client.query<{ name: string }>(
    'SELECT migration_name AS name FROM _prisma_migrations',
  );
  const applied = rows.map((row) => row.name);

  const entries = await readdir(packagePath('prisma', 'migrations'), { withFileTypes: true });
  const known = entries.flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])).sort();
  if (applied.some((name) => !known.includes(name))) {
    throw new StartupError(
      'This database was written by a newer Signalbox. Upgrade this one; nothing was changed.',
    );
  }
  for (const name of known.filter((candidate) => !applied.includes(candidate))) {
    const sql = await readFile(packagePath('prisma', 'migrations', name, 'migration.sql'), 'utf8');
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, finished_at, migration_name, applied_steps_count)
       VALUES ($1, $2, now(), $3, 1)`,
      [randomUUID(), createHash('sha256').update(sql).digest('hex'), name],
    );
  }
}
