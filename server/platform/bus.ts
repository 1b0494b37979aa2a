import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import pg from 'pg';
import type { Logger } from 'pino';
import { z } from 'zod';
import { createBatcher } from './batcher';
import type { Closers } from './closers';

/**
 * Hints that something changed, for every process. A hint may be lost, so each listener also polls
 * slowly. A hint carries an id at most.
 */
export interface Bus {
  publish(topic: Topic, id?: string): void;
  /** Returns the function that ends the subscription. */
  subscribe(topic: Topic, listener: (id: string) => void): () => void;
}

export type Topic =
  | 'run_queued'
  | 'run_inbox'
  | 'run_changed'
  | 'run_rested'
  | 'reviews'
  | 'notices'
  | 'registry'
  | 'reputation'
  | 'lessons'
  | 'budgets'
  | 'policy';

const CHANNEL = 'signalbox';
const noticeSchema = z.object({ origin: z.string(), hints: z.array(z.tuple([z.string(), z.string()])) });

/** With no `databaseUrl` there is one process, and hints stay inside it. */
export function createBus(
  databaseUrl: string | undefined,
  pool: pg.Pool,
  log: Logger,
  closers: Closers,
): Bus {
  const emitter = new EventEmitter().setMaxListeners(0);
  const origin = randomUUID();
  // NOTIFY takes 8,000 bytes, which is room for this many hints.
  const notify = createBatcher<[Topic, string], void>({ maxSize: 50 }, async (hints) => {
    await pool.query('SELECT pg_notify($1, $2)', [CHANNEL, JSON.stringify({ origin, hints })]);
    return hints.map(() => undefined);
  });

  if (databaseUrl) {
    listen(databaseUrl, log, closers, (text) => {
      const notice = noticeSchema.parse(JSON.parse(text));
      if (notice.origin !== origin) for (const [topic, id] of notice.hints) emitter.emit(topic, id);
    });
  }
  return {
    publish(topic, id = '') {
      emitter.emit(topic, id);
      if (databaseUrl) notify([topic, id]).catch((err: unknown) => log.debug({ err }, 'A hint was lost'));
    },
    subscribe(topic, listener) {
      emitter.on(topic, listener);
      return () => void emitter.off(topic, listener);
    },
  };
}

function listen(databaseUrl: string, log: Logger, closers: Closers, onNotice: (text: string) => void): void {
  let client: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  let closed = false;
  function connect(): void {
    client = new pg.Client(databaseUrl);
    const warn = (err: unknown): void => log.debug({ err }, 'The connection for hints failed');
    client.on('error', warn);
    client.on('notification', ({ payload }) => payload && onNotice(payload));
    client.once('end', () => {
      if (!closed) retry = setTimeout(connect, 1000);
    });
    client
      .connect()
      .then(() => client.query(`LISTEN ${CHANNEL}`))
      .catch(warn);
  }
  connect();
  closers.add(() => {
    closed = true;
    clearTimeout(retry);
    return client.end();
  });
}
