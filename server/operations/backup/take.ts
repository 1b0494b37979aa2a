import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Client } from 'pg';
import type { Closers } from '../../platform/closers';
import type { Config } from '../../platform/config';
import { StartupError } from '../../platform/startup-error';
import { connectToFolder, connectToServer } from './connect';
import { dump } from './dump';
import { encodeBackup, tally, type Part, type Summary } from './format';
import type { Secret } from './lock';
import { keyPathOf } from './secret';
import { quietFolder } from './snapshot';

async function connect({ databaseUrl, dataDir }: Config, closers: Closers): Promise<Client> {
  if (databaseUrl) return connectToServer(databaseUrl, closers);
  if (!existsSync(join(dataDir, 'database'))) {
    throw new StartupError(
      `There is no database in ${dataDir}. Give this command the SIGNALBOX_DATA_DIR and DATABASE_URL that the server has.`,
    );
  }
  return connectToFolder(await quietFolder(dataDir, closers), closers);
}

type Save = (bytes: AsyncIterable<Uint8Array>) => Promise<void>;

/** The file is written aside and moved into place, so one that has the name is whole. */
async function saveAs(path: string, secret: Secret, closers: Closers): Promise<Save> {
  const keyPath = keyPathOf(path);
  // A key that is left over may be the only way into a backup that was moved.
  const taken = [path, keyPath].find(existsSync);
  if (taken) throw new StartupError(`${taken} already exists. Name a new file.`);
  const unwritable = (error: NodeJS.ErrnoException): never => {
    throw error.syscall ? new StartupError(`${path} cannot be written (${error.code}).`) : error;
  };
  const draft = `${path}.${randomBytes(4).toString('hex')}.partial`;
  const file = await open(draft, 'wx', 0o600).catch(unwritable);
  closers.add(() => rm(draft, { force: true }));
  closers.add(() => file.close());
  return async (bytes) => {
    await writeFile(file, bytes).catch(unwritable);
    await file.sync();
    await file.close();
    if (secret.is === 'random')
      await writeFile(keyPath, `${secret.text}\n`, { flag: 'wx', mode: 0o600, flush: true }).catch(
        unwritable,
      );
    await rename(draft, path);
  };
}

/** Backs up an installation, running or not, to a file or a stream. `closers` takes what must be cleared up. */
export async function takeBackup(
  config: Config,
  to: string | Writable,
  secret: Secret,
  closers: Closers,
): Promise<Summary> {
  const save: Save =
    to instanceof Writable ? (bytes) => pipeline(bytes, to) : await saveAs(to, secret, closers);
  const takenAt = new Date();
  const client = await connect(config, closers);
  const summary = { takenAt: '', tables: 0, rows: 0 };
  async function* parts(): AsyncIterable<Part> {
    for await (const part of dump(client, config.keyFile, takenAt)) {
      tally(summary, part);
      yield part;
    }
  }
  await save(encodeBackup(parts(), secret));
  return summary;
}
