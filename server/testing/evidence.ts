import { createDecipheriv } from 'node:crypto';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect } from 'vitest';
import { readKeys } from '../domain/evidence/verify/trust';
import { verifyBundle } from '../domain/evidence/verify/verify';
import { openZip } from '../domain/evidence/verify/zip';

/** Downloads a bundle, and gives its files as text. */
export async function download(as, path) {
  const { status, body } = await as.rest('GET', path);
  expect(status, body.message).toBe(200);
  const files = Object.fromEntries(
    Object.entries(unzipSync(body)).map(([name, bytes]) => [name, Buffer.from(bytes).toString()]),
  );
  return { zip: body, files, manifest: JSON.parse(files['manifest.json']) };
}

export const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

export const linesOf = (text) => text.split('\n').slice(0, -1);
export const textOf = (lines) => lines.map((line) => `${line}\n`).join('');

export const publicKey = async (box) => strFromU8((await box.admin.rest('GET', '/evidence/key')).body);

/** Verifies a zip, or files by name. `said` is every finding as one text. */
export async function verify(box, bundle, { key = undefined, earlier = undefined } = {}) {
  const zip = bundle instanceof Uint8Array ? bundle : zipOf(bundle);
  const source = await openZip({ size: zip.length, slice: async (start, end) => zip.subarray(start, end) });
  const result = await verifyBundle(source, { keys: await readKeys(key ?? (await publicKey(box))), earlier });
  return { ...result, said: result.findings.map(({ place, message }) => `${place}: ${message}`).join('\n') };
}

/** Does what only someone with the run of the database could: writes with its triggers off. */
export function tamper({ platform }, ...statements) {
  return platform.db.$transaction(async (db) => {
    await db.$executeRawUnsafe('SET LOCAL session_replication_role = replica');
    for (const statement of statements) await db.$executeRawUnsafe(statement);
  });
}

/** The tables in which a word can be found: as it is, in hex, or in any column that the live keys open. */
export async function tablesHolding({ platform: { pool, keys } }, word) {
  const tables = await pool.query(
    `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname IN ('public', 'pgboss')`,
  );
  const found = [];
  for (const { name } of tables.rows) {
    const { rowCount } = await pool.query(`SELECT 1 FROM ${name} t WHERE t::text ~* $1 LIMIT 1`, [
      `${word}|${Buffer.from(word).toString('hex')}`,
    ]);
    if (rowCount) found.push(name);
  }
  const columns = await pool.query(
    `SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'public' AND data_type = 'bytea'`,
  );
  for (const { table_name: table, column_name: column } of columns.rows) {
    const { rows } = await pool.query(
      `SELECT "${column}" AS bytes FROM "${table}" WHERE length("${column}") > 28`,
    );
    // With the tag left unchecked, a ciphertext opens whatever row it is bound to.
    const opened = ({ bytes }) =>
      createDecipheriv('aes-256-gcm', keys.encryption, bytes.subarray(0, 12)).update(bytes.subarray(12));
    if (rows.some((row) => opened(row).includes(word))) found.push(`decrypted ${table}`);
  }
  return found;
}
