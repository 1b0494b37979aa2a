import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { StartupError } from '../startup-error';

/**
 * Two processes on one embedded database would silently lose commits. The kernel holds this lock, so
 * it ends with the process however that dies. Returns the function that releases it.
 */
export function lockFolder(dataDir: string): () => void {
  const release = tryLockFolder(dataDir);
  if (release) return release;
  throw new StartupError(
    `Another Signalbox process is already using the data folder ${dataDir}. ` +
      'Stop it, or set SIGNALBOX_DATA_DIR to another folder. To run several processes, set DATABASE_URL.',
  );
}

/** Null when the lock is held elsewhere. */
export function tryLockFolder(dataDir: string, name = 'lock'): (() => void) | null {
  const fd = openSync(join(dataDir, name), 'a+', 0o600);
  if (tryLock(fd)) return () => closeSync(fd);
  closeSync(fd);
  return null;
}
