import { parentPort, workerData } from 'node:worker_threads';
import { FileProblem, type Cause } from './problem';
import { readDocument, type IncomingFile, type ReadDocument } from './read';

export type Reading = { document: ReadDocument } | { cause: Cause; message: string };

async function readingOf(file: IncomingFile): Promise<Reading> {
  try {
    return { document: await readDocument(file, workerData as Uint8Array) };
  } catch (error) {
    if (error instanceof FileProblem) return { cause: error.cause, message: error.message };
    if (error instanceof RangeError)
      return { cause: 'unreadable', message: 'The file is nested too deeply to be read.' };
    throw error;
  }
}

parentPort?.on(
  'message',
  (file: IncomingFile) => void readingOf(file).then((reading) => parentPort?.postMessage(reading)),
);
