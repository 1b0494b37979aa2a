import pg, { type ClientBase } from 'pg';
import { v7 as uuidv7 } from 'uuid';
import { applyMigrations } from '../../platform/migrate';
import { StartupError } from '../../platform/startup-error';
import type { Header, Part } from './format';
import { EXACT_TEXT, IN_OUR_SCHEMA, hasJobQueue, holdsData, listTables, type Table } from './tables';

const quoted = pg.escapeIdentifier;

async function refuseUnlessEmpty(client: ClientBase): Promise<void> {
  const names = (await listTables(client)).map(({ name }) => name);
  if (await hasJobQueue(client)) names.push('pgboss.job');
  if (names.length === 0) return;
  throw new StartupError(
    `The database in DATABASE_URL is not empty: it has the table ${names[0]}. Create a new database to restore into; nothing was changed.`,
  );
}

/**
 * Sets triggers and foreign keys aside, in ways that need no superuser. Returns the statements that bring
 * them back, which check every reference.
 */
async function loosen(client: ClientBase, tables: Table[]): Promise<string[]> {
  const { rows: keys } = await client.query<{ table: string; name: string; definition: string }>(`
    SELECT conrelid::regclass::text AS table, conname AS name, pg_get_constraintdef(oid) AS definition
    FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 AND connamespace = ${IN_OUR_SCHEMA}`);
  const names = tables.map(({ name }) => quoted(name));
  await client.query(
    [
      ...keys.map(({ table, name }) => `ALTER TABLE ${table} DROP CONSTRAINT ${quoted(name)}`),
      // A migration may have put rows there, and the backup has those too.
      ...names.map((name) => `ALTER TABLE ${name} DISABLE TRIGGER USER; DELETE FROM ${name}`),
    ].join(';'),
  );
  return [
    ...keys.map(
      ({ table, name, definition }) => `ALTER TABLE ${table} ADD CONSTRAINT ${quoted(name)} ${definition}`,
    ),
    ...names.map((name) => `ALTER TABLE ${name} ENABLE TRIGGER USER; ANALYZE ${name}`),
  ];
}

function insertFor(tables: Table[], { name, columns }: Extract<Part, { is: 'table' }>): string {
  const own = tables.find((table) => table.name === name)?.columns;
  const values = columns.map((column, index) => {
    const type = own?.find((one) => one.name === column)?.type;
    if (type) return `(line->>${index})::${type}`;
    throw new StartupError(
      `The backup has the column ${name}.${column}, which Signalbox's migrations do not make. Nothing was changed.`,
    );
  });
  return `INSERT INTO ${quoted(name)} (${columns.map(quoted).join()}) OVERRIDING SYSTEM VALUE
    SELECT ${values.join()} FROM jsonb_array_elements($1::text::jsonb) line`;
}

/**
 * Fills an empty database, inside the caller's transaction. It gets the schema that the backup was taken
 * from, and the next start migrates it as it would any other.
 */
export async function load(client: ClientBase, header: Header, parts: AsyncIterable<Part>): Promise<void> {
  await client.query(EXACT_TEXT);
  await refuseUnlessEmpty(client);
  await applyMigrations(client, (name) => header.migrations.includes(name));
  const tables = (await listTables(client)).filter(holdsData);
  const tighten = await loosen(client, tables);

  const jobs: object[] = [];
  let insert = '';
  for await (const part of parts) {
    if (part.is === 'table') insert = insertFor(tables, part);
    else if (part.is === 'rows') await client.query(insert, [`[${part.rows.join()}]`]);
    else if (part.is === 'job') jobs.push(part.row);
    else if (part.is === 'sequence')
      await client.query('SELECT setval($1::text::regclass, $2::text::bigint)', [
        quoted(part.name),
        part.value,
      ]);
  }
  await client.query(tighten.join(';'));
  await client.query('INSERT INTO "Restore" (id, "backupAt", jobs) VALUES ($1, $2, $3::text::jsonb)', [
    uuidv7(),
    header.takenAt,
    JSON.stringify(jobs),
  ]);
}
