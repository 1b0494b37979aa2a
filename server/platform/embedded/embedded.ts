import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../package-path';
import type { EmbeddedOptions } from './pglite.worker';

export interface EmbeddedDatabase {
  /** What `pg` takes as its host. */
  host: string;
  fsyncCount(): number;
  stop(): Promise<void>;
}

/** Runs PGlite in a worker thread. The caller must hold the lock on the data folder. */
export async function startEmbedded(dataDir: string): Promise<EmbeddedDatabase> {
  const folder = join(dataDir, 'database');
  if (!existsSync(folder)) {
    // Made aside and moved into place, so that a first start that is killed leaves no half database.
    const draft = `${folder}.new`;
    await rm(draft, { recursive: true, force: true });
    await (await startWorker(draft)).stop();
    await rename(draft, folder);
  }
  return startWorker(folder);
}

async function startWorker(folder: string): Promise<EmbeddedDatabase> {
  // Socket paths are limited to about 100 characters, so the socket cannot live in the data folder.
  const host = await mkdtemp(join(tmpdir(), 'signalbox-'));
  const fsyncs = new Int32Array(new SharedArrayBuffer(4));
  const workerData: EmbeddedOptions = { folder, socketPath: join(host, '.s.PGSQL.5432'), fsyncs };
  const worker = new Worker(packagePath('dist', 'pglite.worker.js'), { workerData });
  await once(worker, 'message');
  return {
    host,
    fsyncCount: () => Atomics.load(fsyncs, 0),
    async stop() {
      worker.postMessage('stop');
      await once(worker, 'exit');
      await rm(host, { recursive: true, force: true });
    },
  };
}
