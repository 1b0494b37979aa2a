import { constants, existsSync } from 'node:fs';
import { cp, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Closers } from '../../platform/closers';
import { tryLockFolder } from '../../platform/embedded/folder-lock';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { StartupError } from '../../platform/startup-error';

// Reading the embedded database through its one connection would stop the server for the whole backup. So the
// server only pauses to copy its files, and the command reads the copy. They speak through the data folder:
// whoever may back up is whoever can already read the keys, and no API key or role gains that.

const BACKUP_LOCK = 'backup.lock';
const LOOK_MS = 500;
const UNANSWERED_MS = 60_000;

const placesIn = (dataDir: string): Record<'asked' | 'folder' | 'copy' | 'draft' | 'failure', string> => ({
  asked: join(dataDir, 'snapshot.asked'),
  folder: join(dataDir, 'snapshot'),
  copy: join(dataDir, 'snapshot', 'database'),
  draft: join(dataDir, 'snapshot', 'draft'),
  failure: join(dataDir, 'snapshot', 'failure'),
});

const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true });

async function copyDatabase({ pool, config: { dataDir } }: Platform): Promise<void> {
  const { copy, draft } = placesIn(dataDir);
  // PGlite has no background writer, so no file changes while its one connection is held.
  const client = await pool.connect();
  try {
    await client.query('CHECKPOINT');
    await cp(join(dataDir, 'database'), draft, { recursive: true, mode: constants.COPYFILE_FICLONE });
  } finally {
    client.release();
  }
  await rename(draft, copy);
}

async function answer(platform: Platform): Promise<void> {
  const { dataDir } = platform.config;
  const { asked, folder, draft, failure } = placesIn(dataDir);
  if (!existsSync(asked) && !existsSync(folder)) return;
  const unlock = tryLockFolder(dataDir, BACKUP_LOCK);
  // A backup that was killed must not leave a copy that no erasure reaches.
  if (unlock) return void (await Promise.all([remove(asked), remove(folder)]).finally(unlock));
  if (!existsSync(asked)) return;

  await remove(folder);
  await mkdir(folder, { mode: 0o700 });
  await remove(asked);
  await copyDatabase(platform).catch(async (error: Error) => {
    await remove(draft);
    await writeFile(failure, error.message);
  });
}

export function offerSnapshots(platform: Platform): void {
  if (platform.embedded) repeat(platform, 'snapshots for backups', LOOK_MS, () => answer(platform));
}

/** A folder whose database this process may open: the data folder itself when no server runs, or else a copy. */
export async function quietFolder(dataDir: string, closers: Closers): Promise<string> {
  const { asked, folder, copy, failure } = placesIn(dataDir);
  // The server holds this lock for a moment while it clears up.
  const unlock =
    tryLockFolder(dataDir, BACKUP_LOCK) ?? (await sleep(2000), tryLockFolder(dataDir, BACKUP_LOCK));
  if (!unlock) throw new StartupError(`Another backup of ${dataDir} is under way.`);
  closers.add(unlock);
  closers.add(() => Promise.all([remove(asked), remove(folder)]));
  await writeFile(asked, '');

  for (const began = Date.now(); ; await sleep(100)) {
    const waiting = existsSync(asked);
    if (!waiting && existsSync(copy)) return folder;
    if (!waiting && existsSync(failure))
      throw new StartupError(`The server could not copy its database: ${await readFile(failure, 'utf8')}`);
    const release = tryLockFolder(dataDir);
    if (release) {
      closers.add(release);
      return dataDir;
    }
    if (waiting && Date.now() - began > UNANSWERED_MS)
      throw new StartupError(`The process that is using ${dataDir} did not answer within a minute.`);
  }
}
