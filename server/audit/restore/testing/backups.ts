import { seal } from '../../../evidence/log/seal';
import { decodeBackup } from '../../../operations/backup/format';
import { restoreBackup } from '../../../operations/backup/restore';
import { randomSecret, secretFor } from '../../../operations/backup/secret';
import { takeBackup } from '../../../operations/backup/take';
import { createClosers } from '../../../platform/closers';
import { publishCheckpoint } from '../../integrity/publish';
import { keepJournal } from '../journal';
import { keepSpend } from '../spend';

async function tidily(work) {
  const closers = createClosers(console.error);
  return work(closers).finally(() => closers.close());
}
const withItsKey = (path) => ({ path, secret: () => secretFor(path, undefined, {}) });

export const backUp = (config, path) =>
  tidily((closers) => takeBackup(config, path, randomSecret(), closers));
export const restoreFrom = (config, path) =>
  tidily((closers) => restoreBackup(config, withItsKey(path), closers));

/** Brings all that is kept outside the database up to date. */
export async function flush({ platform }) {
  const checkpoint = await seal(platform);
  await publishCheckpoint(platform);
  await keepJournal(platform);
  await keepSpend(platform);
  return checkpoint;
}

export async function rowsIn(path) {
  const tables = {};
  let rows;
  for await (const part of decodeBackup(withItsKey(path))) {
    if (part.is === 'table') rows = tables[part.name] = [];
    if (part.is === 'rows') rows.push(...part.rows);
    if (part.is === 'sequence') tables[part.name] = [part.value];
  }
  for (const one of Object.values(tables)) one.sort();
  return tables;
}
