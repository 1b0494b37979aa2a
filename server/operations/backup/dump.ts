import pg, { type ClientBase } from 'pg';
import type { JsonObject } from '../../domain/json';
import { RUN_QUEUE } from '../../platform/jobs';
import { fingerprintOf, keyError, readKeyFile } from '../../platform/crypto/keys';
import { lineageOf } from '../../platform/migrate';
import { StartupError } from '../../platform/startup-error';
import type { Part } from './format';
import { EXACT_TEXT, hasJobQueue, holdsData, listTables, type Table } from './tables';

const PAGE_BYTES = 4 << 20;
const FIRST_PAGE_ROWS = 20;
const MOST_PAGE_ROWS = 2000;

async function* rowsOf(client: ClientBase, { name, columns }: Table): AsyncIterable<Part> {
  const values = columns.map((column) => `${pg.escapeIdentifier(column.name)}::text`);
  await client.query(
    `DECLARE dump NO SCROLL CURSOR FOR SELECT to_json(ARRAY[${values.join()}])::text AS line FROM ${pg.escapeIdentifier(name)}`,
  );
  for (let size = FIRST_PAGE_ROWS; ;) {
    const rows = (await client.query<{ line: string }>(`FETCH ${size} FROM dump`)).rows.map(
      ({ line }) => line,
    );
    if (rows.length > 0) yield { is: 'rows', rows };
    if (rows.length < size) break;
    // A payload can be a megabyte, so the page follows the size of the rows.
    const bytes = rows.reduce((sum, row) => sum + row.length, 0);
    size = Math.min(MOST_PAGE_ROWS, size * 4, Math.ceil((size * PAGE_BYTES) / bytes));
  }
  await client.query('CLOSE dump');
}

/** The job queue's tables are its own, so only the work that waits is kept. A run gets a new job anyway. */
async function* jobsOf(client: ClientBase): AsyncIterable<Part> {
  if (!(await hasJobQueue(client))) return;
  const { rows } = await client.query<{ row: JsonObject }>(
    `SELECT to_json(j) AS row FROM pgboss.job j WHERE state <= 'active' AND name <> $1`,
    [RUN_QUEUE],
  );
  for (const { row } of rows) yield { is: 'job', row };
}

/** The whole database as it stood at one moment, with its keys. It writes nothing, and migrates nothing. */
export async function* dump(client: ClientBase, keyFile: string, takenAt: Date): AsyncIterable<Part> {
  await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${EXACT_TEXT}`);
  const tables = (await listTables(client)).filter(holdsData);
  if (!tables.some(({ name }) => name === 'Installation'))
    throw new StartupError('The database holds no Signalbox installation, so there is nothing to back up.');
  const keys = await readKeyFile(keyFile);
  const own = await client.query('SELECT FROM "Installation" WHERE "keyFingerprint" = $1', [
    fingerprintOf(keys),
  ]);
  if (own.rowCount === 0) throw keyError(keyFile, 'belongs to another database');

  yield { is: 'header', takenAt: takenAt.toISOString(), ...(await lineageOf(client)), keys };
  for (const table of tables) {
    yield { is: 'table', name: table.name, columns: table.columns.map(({ name }) => name) };
    yield* rowsOf(client, table);
  }
  // Sequences are outside the snapshot, so each is at or past every id that was copied.
  const sequences = await client.query<{ name: string; value: string }>(`
    SELECT sequencename AS name, last_value::text AS value FROM pg_sequences
    WHERE schemaname = current_schema() AND last_value IS NOT NULL`);
  for (const sequence of sequences.rows) yield { is: 'sequence', ...sequence };
  yield* jobsOf(client);
  await client.query('COMMIT');
}
