import type { Platform } from '../platform';
import { repeat } from '../repeat';

const CHECK_MS = 15_000;

/**
 * PGlite has no autovacuum. Without this, dead rows would pile up, and statements prepared while a table
 * was small would go on scanning all of it. The thresholds are close to PostgreSQL's own.
 */
export async function maintainEmbedded({ pool }: Platform): Promise<void> {
  const { rows } = await pool.query<{ name: string }>(`
    SELECT relid::regclass::text AS name FROM pg_stat_user_tables s JOIN pg_class c ON c.oid = s.relid
    WHERE c.relkind = 'r' AND greatest(n_mod_since_analyze, n_dead_tup) > 200 + 0.2 * greatest(c.reltuples, 0)`);
  // One at a time: each holds the only connection.
  for (const { name } of rows) await pool.query(`VACUUM (ANALYZE) ${name}`);
}

export function startMaintenance(platform: Platform): void {
  if (platform.embedded) repeat(platform, 'vacuum', CHECK_MS, () => maintainEmbedded(platform));
}
