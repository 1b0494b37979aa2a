import { perPlatform } from '../platform/platform';
import type { Tx } from '../platform/transaction';
import { shortMemory } from './short-memory';

/** Ids from `from` up to `to`. */
export interface IdRange {
  from: number;
  to: number;
}

/** An event that has committed. */
export interface Listed {
  id: number;
  type: string;
  hash: string;
}

/** Every cursor passes over the same events within seconds, so the first to find one tells the others. */
const keptBy = perPlatform(() => shortMemory<number, Listed>(20_000));

/** Selects the rows of `e`, which are `Listed`, as one text. The client is slow over many rows. */
export const LISTED = 'json_agg(e)::text';
export const parseListed = (text: string | null): Listed[] => JSON.parse(text ?? '[]') as Listed[];

export const byId = (one: Listed, other: Listed): number => one.id - other.id;

/**
 * The first `limit` events that have committed in some ranges, in order. Whatever could still commit
 * there belongs to transaction `oldestXid` or a later one.
 */
export async function listEvents(
  { db, platform }: Tx,
  wanted: IdRange[],
  limit: number,
): Promise<{ listed: Listed[]; oldestXid: number }> {
  const kept = keptBy(platform);
  const known: Listed[] = [];
  const unknown = wanted.map(({ from, to }) => {
    for (; from < to && known.length < limit; from++) {
      const event = kept.get(from);
      if (!event) break;
      known.push(event);
    }
    return { from, to };
  });
  const [{ text, oldestXid }] = await db.$queryRawUnsafe<[{ text: string | null; oldestXid: number }]>(
    `SELECT ${LISTED} AS text, pg_snapshot_xmin(pg_current_snapshot())::text::float8 AS "oldestXid" FROM (
       SELECT e.* FROM json_to_recordset($1::text::json) AS ids("from" bigint, "to" bigint),
         LATERAL (SELECT id, type, hash FROM "Event" WHERE id >= ids."from" AND id < ids."to" ORDER BY id LIMIT $2) e
       ORDER BY e.id LIMIT $2
     ) e`,
    JSON.stringify(unknown),
    limit,
  );
  const found = parseListed(text);
  for (const event of found) kept.set(event.id, event);
  return { listed: [...known, ...found].sort(byId).slice(0, limit), oldestXid };
}
