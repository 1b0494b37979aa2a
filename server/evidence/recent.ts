import { eventBodySchema, type EventBody } from '../domain/event';
import type { Db } from '../platform/database';
import { LISTED, byId, parseListed, type Listed } from './listing';
import { shortMemory } from './short-memory';

/**
 * Events by hash. Several folds read each event within a second or two of its making, and this spares
 * them fetching and parsing it. A hash names one content, so nothing here can be stale.
 */
const recent = shortMemory<string, EventBody>(10_000);

export function rememberEvent(hash: string, event: EventBody): void {
  recent.set(hash, event);
}

/** The bodies of these events, in the same order. They must not be changed. */
export async function readEvents(db: Db, listed: Listed[]): Promise<EventBody[]> {
  const known = listed.map(({ hash }) => recent.get(hash));
  const missing = listed.filter((_, index) => !known[index]).map(({ id }) => id);
  const fetched = new Map<number, EventBody>();
  if (missing.length > 0) {
    const rows = await db.$queryRaw<{ id: number; hash: string; body: unknown }[]>`
      SELECT id::float8, hash, body FROM unnest(${`{${missing.join()}}`}::text::bigint[]) AS wanted,
        LATERAL (SELECT id, hash, body FROM "Event" WHERE id = wanted OFFSET 0) e`;
    for (const { id, hash, body } of rows) {
      const event = eventBodySchema.parse(body);
      fetched.set(id, event);
      rememberEvent(hash, event);
    }
  }
  return listed.flatMap(({ id }, index) => known[index] ?? fetched.get(id) ?? []);
}

/** All of a stream up to `last`, if it is still in memory. */
function chainTo(last: EventBody): EventBody[] | null {
  const chain = [last];
  for (let { prev } = last; prev !== null;) {
    const before = recent.get(prev);
    if (!before) return null;
    chain.push(before);
    prev = before.prev;
  }
  return chain.reverse();
}

/** By stream, the events of one type that came before these, in order. Later ones may be among them. */
export async function eventsBefore(
  db: Db,
  events: EventBody[],
  type: string,
): Promise<Map<string, EventBody[]>> {
  const past = new Map<string, EventBody[]>();
  const forgotten: string[] = [];
  for (const [stream, last] of new Map(events.map((event) => [event.stream, event]))) {
    const chain = chainTo(last);
    if (!chain) forgotten.push(stream);
    past.set(stream, chain?.filter((event) => event.type === type) ?? []);
  }
  if (forgotten.length === 0) return past;
  const [{ text }] = await db.$queryRawUnsafe<[{ text: string | null }]>(
    `SELECT ${LISTED} AS text FROM unnest($1::text[]) AS name,
       LATERAL (SELECT id, type, hash FROM "Event" WHERE stream = name AND type = $2 OFFSET 0) e`,
    forgotten,
    type,
  );
  for (const event of await readEvents(db, parseListed(text).sort(byId))) past.get(event.stream)?.push(event);
  return past;
}
