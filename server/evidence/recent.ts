import { LRUCache } from 'lru-cache';
import { eventBodySchema, type EventBody } from '../domain/event';
import type { Db } from '../platform/database';
import type { Prisma } from '../platform/generated/client';

/**
 * Events by hash. Several folds read each event within a second or two of its making, and this spares
 * them fetching and parsing it. A hash names one content, so nothing here can be stale.
 */
const recent = new LRUCache<string, EventBody>({ max: 15_000 });

export function rememberEvent(hash: string, event: EventBody): void {
  recent.set(hash, event);
}

/** The events that `from` selects as a table named `e`, in the order of their ids. They must not be changed. */
export async function readEvents(db: Db, from: Prisma.Sql): Promise<EventBody[]> {
  const [{ listed }] = await db.$queryRaw<[{ listed: string | null }]>`
    SELECT string_agg(e.id || ':' || e.hash, ' ' ORDER BY e.id) AS listed FROM ${from}`;
  const wanted = (listed?.split(' ') ?? []).map((entry) => {
    const [id = '', hash = ''] = entry.split(':');
    return { id, known: recent.peek(hash) };
  });
  const missing = wanted.flatMap(({ id, known }) => (known ? [] : id));
  const fetched = new Map<string, EventBody>();
  if (missing.length > 0) {
    const rows = await db.$queryRaw<{ id: string; hash: string; body: unknown }[]>`
      SELECT id::text, hash, body FROM unnest(${`{${missing.join()}}`}::text::bigint[]) AS wanted,
        LATERAL (SELECT id, hash, body FROM "Event" WHERE id = wanted OFFSET 0) e`;
    for (const { id, hash, body } of rows) {
      const event = eventBodySchema.parse(body);
      fetched.set(id, event);
      rememberEvent(hash, event);
    }
  }
  return wanted.flatMap(({ id, known }) => known ?? fetched.get(id) ?? []);
}
