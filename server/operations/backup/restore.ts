import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Client } from 'pg';
import { createClosers, type Closers } from '../../platform/closers';
import type { Config } from '../../platform/config';
import { lockFolder } from '../../platform/embedded/folder-lock';
import { fingerprintOf, readKeyFile, replaceKeyFile, type KeyFile } from '../../platform/crypto/keys';
import { changingSchema, refuseNewer } from '../../platform/migrate';
import { StartupError } from '../../platform/startup-error';
import { connectToFolder, connectToServer } from './connect';
import { checkBackup, decodeBackup, type Backup, type Summary } from './format';
import { load } from './load';

/** The key file as it must be afterwards, or null when it is already so. Keys that were added since stay. */
async function keysToWrite(path: string, backedUp: KeyFile): Promise<KeyFile | null> {
  if (!existsSync(path)) return backedUp;
  const present = await readKeyFile(path);
  if (fingerprintOf(present) !== fingerprintOf(backedUp)) {
    throw new StartupError(
      `The key file ${path} belongs to another installation. Set SIGNALBOX_DATA_DIR or SIGNALBOX_KEY_FILE to a new place; nothing was changed.`,
    );
  }
  const signingKeys = [...new Set([...backedUp.signingKeys, ...present.signingKeys])];
  return signingKeys.length > present.signingKeys.length ? { ...present, signingKeys } : null;
}

/** The database is made aside and moved into place, so a restore that is killed leaves none. */
async function intoFolder(
  dataDir: string,
  fill: (client: Client) => Promise<void>,
  closers: Closers,
): Promise<void> {
  const refuseUnlessEmpty = (): void => {
    if (!existsSync(join(dataDir, 'database'))) return;
    throw new StartupError(
      `${dataDir} already holds a database. Move its "database" folder away, or set SIGNALBOX_DATA_DIR to a new folder; nothing was changed.`,
    );
  };
  refuseUnlessEmpty();
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  closers.add(lockFolder(dataDir));
  refuseUnlessEmpty();

  const draft = join(dataDir, 'restoring');
  const removeDraft = (): Promise<void> => rm(draft, { recursive: true, force: true });
  await removeDraft();
  closers.add(removeDraft);
  await mkdir(draft);
  const opened = createClosers((error) => {
    throw error;
  });
  closers.add(() => opened.close());
  await fill(await connectToFolder(draft, opened));
  await opened.close();
  await rename(join(draft, 'database'), join(dataDir, 'database'));
}

/** Restores into the empty database that the settings name, all or nothing. The file is checked whole first. */
export async function restoreBackup(
  config: Config,
  backup: Backup,
  closers: Closers,
): Promise<Summary & { fingerprint: string }> {
  const { header, summary } = await checkBackup(backup);
  await refuseNewer('backup', header);
  const keys = await keysToWrite(config.keyFile, header.keys);
  const fill = (client: Client): Promise<void> =>
    changingSchema(client, async () => {
      await load(client, header, decodeBackup(backup));
      // Before the commit: a database without its keys is lost, while keys without a database harm nothing.
      if (keys) await replaceKeyFile(config.keyFile, keys);
    });
  if (config.databaseUrl) await fill(await connectToServer(config.databaseUrl, closers));
  else await intoFolder(config.dataDir, fill, closers);
  return { ...summary, fingerprint: fingerprintOf(header.keys) };
}
