import { existsSync } from 'node:fs';
import pg from 'pg';
import { outsideFor } from '../audit/integrity/outside';
import { checkBackup, type Summary } from '../operations/backup/format';
import { restoreBackup } from '../operations/backup/restore';
import { takeBackup } from '../operations/backup/take';
import { createClosers, type Closers } from '../platform/closers';
import { loadConfig } from '../platform/config';
import { refuseNewer } from '../platform/migrate';
import { StartupError } from '../platform/startup-error';

/** Half-made files hold keys, so they are cleared up however the work ends, Ctrl-C included. */
async function tidily<T>(work: (closers: Closers) => Promise<T>): Promise<T> {
  const closers = createClosers(console.error);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.once(signal, () => void closers.close().then(() => process.exit(1)));
  try {
    return await work(closers);
  } catch (error) {
    // Its other fields can quote a row.
    throw error instanceof pg.DatabaseError
      ? new StartupError(`The database refused: ${error.message}.`)
      : error;
  } finally {
    await closers.close();
  }
}

const sizeOf = ({ rows, tables }: Summary): string =>
  `${rows.toLocaleString('en-US')} rows of ${tables} tables`;

export async function backup(
  file = `signalbox-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.backup`,
  { json }: { json?: boolean },
): Promise<void> {
  const piped = file === '-';
  const config = loadConfig(process.env);
  const summary = await tidily((closers) => takeBackup(config, piped ? process.stdout : file, closers));
  const told = [
    `Backed up ${sizeOf(summary)}${piped ? '' : ` to ${file}`}.`,
    'The backup holds the keys: whoever has it can read all content and sign evidence.',
  ];
  (piped ? console.error : console.log)(json ? JSON.stringify({ file, ...summary }) : told.join('\n'));
}

async function check(file: string, json: boolean | undefined): Promise<void> {
  const { header, summary } = await checkBackup(file);
  await refuseNewer('backup', header);
  console.log(
    json
      ? JSON.stringify({ file, ...summary })
      : `${file} is whole: ${sizeOf(summary)}, taken at ${summary.takenAt}.`,
  );
}

export async function restore(file: string, options: { check?: boolean; json?: boolean }): Promise<void> {
  if (options.check) return check(file, options.json);
  const config = loadConfig(process.env);
  const { fingerprint, ...summary } = await tidily((closers) => restoreBackup(config, file, closers));
  const { folder } = outsideFor(config, { fingerprint });
  const journalFound = existsSync(folder);
  const told = [
    `Restored ${sizeOf(summary)}, as they were at ${summary.takenAt}. The keys are in ${config.keyFile}.`,
    journalFound
      ? `Erasures and revocations since then will be applied again from ${folder}.`
      : `Copy the old installation's checkpoint folder to ${folder} before you start.\nWithout it, erasures and revocations made after the backup are undone.`,
    'Stop the old installation if it still runs, and start this one with `signalbox serve`.',
    'Dispatch stays stopped until an operator releases it, under Operations or with `signalbox dispatch release`.',
  ];
  console.log(options.json ? JSON.stringify({ file, ...summary, journalFound }) : told.join('\n'));
}
