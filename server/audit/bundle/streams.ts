import type { Db } from '../../platform/database';

export interface SealedStream {
  stream: string;
  /** Its leaves in the log. */
  leaves: number[];
  count: number;
  ended: boolean;
  /** Its events, a line each. */
  text: string;
}

/**
 * Each stream as far as the first `size` leaves of the log vouch for it. The log says how far that is, so
 * events that were removed from the database show as missing. A stream that is not sealed yet is left out.
 */
export function sealedStreams(db: Db, streams: string[], size: number): Promise<SealedStream[]> {
  return db.$queryRaw`
    SELECT asked.stream, sealed.leaves, events.*
    FROM unnest(${streams}::text[]) WITH ORDINALITY AS asked(stream, place),
      LATERAL (
        SELECT array_agg(index::float8) AS leaves, max((entry::json->>'seq')::int) AS seq
        FROM "Leaf" WHERE stream = asked.stream AND index < ${size}
      ) sealed,
      LATERAL (
        SELECT count(*)::int AS count, coalesce(bool_or(type = 'run.ended'), false) AS ended,
          coalesce(string_agg(body::text || chr(10), '' ORDER BY seq), '') AS text
        FROM "Event" WHERE stream = asked.stream AND seq <= sealed.seq
      ) events
    WHERE sealed.seq IS NOT NULL ORDER BY asked.place`;
}

/** An actor is the first key of every canonical event, so a million of them need no parsing. */
export const actorsIn = (text: string): string[] =>
  Array.from(text.matchAll(/^\{"actor":\{"id":"([0-9a-f-]{36})"/gm), ([, id = '']) => id);
