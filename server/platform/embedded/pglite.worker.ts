import fs from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { vector } from '@electric-sql/pglite-pgvector';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';

export interface EmbeddedOptions {
  folder: string;
  socketPath: string;
  /** Counts the flushes that reach the operating system. */
  fsyncs: Int32Array;
}

interface NodeFileSystem {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
}

const { folder, socketPath, fsyncs } = workerData as EmbeddedOptions;

// PGlite starts with fsync off (-F), and its file system has no fsync to call.
const db = await PGlite.create(folder, {
  extensions: { vector },
  startParams: [
    ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
    '-c',
    'wal_sync_method=fsync',
  ],
});
(db.Module as unknown as NodeFileSystem).NODEFS.stream_ops.fsync = ({ nfd }) => {
  if (nfd !== undefined) {
    fs.fsyncSync(nfd);
    Atomics.add(fsyncs, 0, 1);
  }
  return 0;
};

const server = new PGLiteSocketServer({ db, path: socketPath, maxConnections: 2 });
await server.start();
parentPort?.once('message', () => {
  void server
    .stop()
    .then(() => db.close())
    .then(() => process.exit(0));
});
parentPort?.postMessage('ready');
