import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../platform/package-path';
import { perPlatform, type Platform } from '../../platform/platform';
import { termKeyOf } from '../keys';
import { FileProblem } from './problem';
import type { IncomingFile, ReadDocument } from './read';
import type { Reading } from './read.worker';

const TIME_LIMIT_MS = 60_000;
const MEMORY_LIMIT_MB = 1024;
const IDLE_MS = 10_000;

interface Reader {
  worker?: Worker;
  idle?: NodeJS.Timeout;
  queue: Promise<unknown>;
}

async function dismiss(reader: Reader): Promise<void> {
  const { worker, idle } = reader;
  clearTimeout(idle);
  reader.worker = undefined;
  await worker?.terminate();
}

const readerOf = perPlatform((platform) => {
  const reader: Reader = { queue: Promise.resolve() };
  platform.closers.add(() => dismiss(reader));
  return reader;
});

const tooHeavy = (what: string): FileProblem =>
  new FileProblem(
    'too_large',
    `Reading the file took more than ${what}. Split it, or export it again in a simpler form.`,
  );

async function readNow(platform: Platform, file: IncomingFile, limitMs: number): Promise<ReadDocument> {
  const reader = readerOf(platform);
  clearTimeout(reader.idle);
  const worker = (reader.worker ??= new Worker(packagePath('dist', 'read.worker.js'), {
    workerData: termKeyOf(platform),
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB },
  }).on('error', (err) => platform.log.warn({ err }, 'A file could not be read')));
  const stop = new AbortController();
  const late = setTimeout(() => stop.abort(tooHeavy(`${limitMs / 1000} seconds`)), limitMs);
  // What a PDF's streams unpack to lies outside the heap that the thread's own limit covers.
  const ceiling = process.memoryUsage.rss() + MEMORY_LIMIT_MB * 2 ** 20;
  const watch = setInterval(
    () => process.memoryUsage.rss() > ceiling && stop.abort(tooHeavy('1 GB of memory')),
    100,
  );
  // A Buffer would arrive with the whole of the memory that it shares.
  const bytes = new Uint8Array(file.bytes);
  worker.postMessage({ ...file, bytes }, [bytes.buffer]);
  const [reading] = (await once(worker, 'message', { signal: stop.signal })
    .catch(async (error: NodeJS.ErrnoException) => {
      await dismiss(reader);
      if (stop.signal.aborted) throw stop.signal.reason;
      if (error.code === 'ERR_WORKER_OUT_OF_MEMORY') throw tooHeavy('1 GB of memory');
      throw new FileProblem('unreadable', 'The file could not be read. The server log has the cause.');
    })
    .finally(() => {
      clearTimeout(late);
      clearInterval(watch);
    })) as [Reading];
  reader.idle = setTimeout(() => void dismiss(reader), IDLE_MS);
  if ('cause' in reading) throw new FileProblem(reading.cause, reading.message);
  return reading.document;
}

/** Reads one file at a time in a thread, which is ended if a file takes too long or too much memory. */
export function readInThread(
  platform: Platform,
  file: IncomingFile,
  limitMs = TIME_LIMIT_MS,
): Promise<ReadDocument> {
  const reader = readerOf(platform);
  const read = reader.queue.then(() => readNow(platform, file, limitMs));
  reader.queue = read.catch(() => {});
  return read;
}
