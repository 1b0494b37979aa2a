import { existsSync } from 'node:fs';
import pg from 'pg';
import { outsideFor } from '../audit/integrity/outside';
import { checkBackup, type Backup, type Summary } from '../operations/backup/format';
import { restoreBackup } from '../operations/backup/restore';
import { chosenSecret, keyPathOf, randomSecret, secretFor } from '../operations/backup/secret';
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

export interface Options {
  json?: boolean;
  passphraseFile?: string;
  check?: boolean;
}

export async function backup(
  file = `signalbox-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.backup`,
  { json, passphraseFile }: Options,
): Promise<void> {
  const piped = file === '-';
  const config = loadConfig(process.env);
  const chosen = await chosenSecret({ file: passphraseFile, piped }, process.env);
  const secret = chosen ?? randomSecret();
  const summary = await tidily((closers) =>
    takeBackup(config, piped ? process.stdout : file, secret, closers),
  );
  const keyFile = chosen ? null : keyPathOf(file);
  const told = [
    `Backed up ${sizeOf(summary)}${piped ? '' : ` to ${file}`}.`,
    keyFile
      ? `It is encrypted with the new key in ${keyFile}. Store the two apart, and lose neither.`
      : 'It is encrypted with your passphrase, and cannot be restored without it.',
    'Whoever has both can read all content and sign evidence.',
  ];
  (piped ? console.error : console.log)(
    json ? JSON.stringify({ file, keyFile, ...summary }) : told.join('\n'),
  );
}

async function check(from: Backup, json: boolean | undefined): Promise<void> {
  const file = from.path;
  const { header, summary } = await checkBackup(from);
  await refuseNewer('backup', header);
  console.log(
    json
      ? JSON.stringify({ file, ...summary })
      : `${file} is whole: ${sizeOf(summary)}, taken at ${summary.takenAt}.`,
  );
}

export async function restore(file: string, options: Options): Promise<void> {
  const from = { path: file, secret: () => secretFor(file, options.passphraseFile, process.env) };
  if (options.check) return check(from, options.json);
  const config = loadConfig(process.env);
  const { fingerprint, ...summary } = await tidily((closers) => restoreBackup(config, from, closers));
  const { folder } = outsideFor(config, { fingerprint });
  const journalFound = existsSync(folder);
  const told = [
    `Restored ${sizeOf(summary)}, as they were at ${summary.takenAt}. The keys are in ${config.keyFile}.`,
    journalFound
      ? `Erasures and revocations since then will be applied again from ${folder}.`
      : `Copy the old installation's checkpoint folder to ${folder} before you start.\nWithout it, erasures and revocations made after the backup are undone, and a request made again can act twice.`,
    'Stop the old installation if it still runs, and start this one with `signalbox serve`.',
    'Dispatch stays stopped until an operator releases it, under Operations or with `signalbox dispatch release`.',
  ];
  console.log(options.json ? JSON.stringify({ file, ...summary, journalFound }) : told.join('\n'));
}
