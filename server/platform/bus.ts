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
  /** True while no other process has been heard from. Every hint then arrives, and at once. */
  isAlone(): boolean;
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
  | 'plan_cache'
  | 'knowledge'
  | 'budgets'
  | 'restore'
  | 'sessions'
  | 'policy';

const CHANNEL = 'signalbox';
const GREETING_MS = 5000;
const noticeSchema = z.object({ origin: z.string(), hints: z.array(z.tuple([z.string(), z.string()])) });

/** With no `databaseUrl` there is one process, and hints stay inside it. */
export function createBus(
  databaseUrl: string | undefined,
  pool: pg.Pool,
  log: Logger,
  closers: Closers,
): Bus {
  const emitter = new EventEmitter().setMaxListeners(0);
  const others = databaseUrl
    ? link(databaseUrl, pool, log, closers, (topic, id) => emitter.emit(topic, id))
    : undefined;
  return {
    publish(topic, id = '') {
      emitter.emit(topic, id);
      if (others && !others.isAlone()) others.publish(topic, id);
    },
    isAlone: () => others?.isAlone() ?? true,
    subscribe(topic, listener) {
      emitter.on(topic, listener);
      return () => void emitter.off(topic, listener);
    },
  };
}

/** Joins this process to the others by NOTIFY. A process that has heard from no other sends only greetings. */
function link(
  databaseUrl: string,
  pool: pg.Pool,
  log: Logger,
  closers: Closers,
  onHint: (topic: string, id: string) => void,
): Omit<Bus, 'subscribe'> {
  const origin = randomUUID();
  const unsent = new Set<string>();
  let heardAt = -Infinity;
  const isAlone = (): boolean => performance.now() - heardAt > 3 * GREETING_MS;
  // NOTIFY takes 8,000 bytes, which is room for this many hints.
  const notify = createBatcher<[string, string], void>({ maxSize: 50 }, async (hints) => {
    for (const hint of hints) unsent.delete(hint.join());
    await pool
      .query('SELECT pg_notify($1, $2)', [CHANNEL, JSON.stringify({ origin, hints })])
      .catch((err: unknown) => log.debug({ err }, 'Hints were lost'));
    return hints.map(() => undefined);
  });
  function send(topic: string, id = ''): void {
    if (unsent.has(`${topic},${id}`)) return;
    unsent.add(`${topic},${id}`);
    void notify([topic, id]);
  }

  const greeting = setInterval(() => send('hello'), GREETING_MS);
  closers.add(() => clearInterval(greeting));
  listen(
    databaseUrl,
    log,
    closers,
    () => send('arrived'),
    (text) => {
      const notice = noticeSchema.parse(JSON.parse(text));
      if (notice.origin === origin) return;
      heardAt = performance.now();
      for (const [topic, id] of notice.hints) {
        if (topic === 'arrived') send('hello');
        else onHint(topic, id);
      }
    },
  );
  return { publish: send, isAlone };
}

function listen(
  databaseUrl: string,
  log: Logger,
  closers: Closers,
  onListening: () => void,
  onNotice: (text: string) => void,
): void {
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
      .then(onListening, warn);
  }
  connect();
  closers.add(() => {
    closed = true;
    clearTimeout(retry);
    return client.end();
  });
}
