import type { ClientBase } from 'pg';

export interface Table {
  name: string;
  /** Those that can be written. A generated column is worked out again. */
  columns: { name: string; type: string }[];
}

/** With these, a value's text reads back as the same value, whatever the server's own settings. */
export const EXACT_TEXT = `SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL TIME ZONE 'UTC';
  SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex; SET LOCAL statement_timeout = 0;
  SET LOCAL idle_in_transaction_session_timeout = 0`;

export const IN_OUR_SCHEMA = '(SELECT oid FROM pg_namespace WHERE nspname = current_schema())';

/** Every table, found in the catalog so that a new one cannot be forgotten. */
export async function listTables(client: ClientBase): Promise<Table[]> {
  const { rows } = await client.query<Table>(`
    SELECT c.relname AS name, (
      SELECT json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) ORDER BY attnum)
      FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    ) AS columns
    FROM pg_class c
    WHERE c.relnamespace = ${IN_OUR_SCHEMA} AND c.relkind IN ('r', 'p') AND NOT c.relispartition
      AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
    ORDER BY c.relname COLLATE "C"`);
  return rows;
}

/** Applying the migrations writes their table, so it is not copied. */
export const holdsData = ({ name }: Table): boolean => name !== '_prisma_migrations';

export async function hasJobQueue(client: ClientBase): Promise<boolean> {
  return (await client.query(`SELECT FROM pg_namespace WHERE nspname = 'pgboss'`)).rowCount === 1;
}
