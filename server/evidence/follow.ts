import { eventBodySchema, type EventBody } from '../domain/event';
import type { Platform } from '../platform/platform';
import { lockName, transaction, type Tx } from '../platform/transaction';

const PAGE = 500;

/**
 * Gives `fold` every event of the named types exactly once, across restarts and processes, and
 * resolves when it has caught up. The cursor commits with whatever the fold writes.
 */
export async function followEvents(
  platform: Platform,
  name: string,
  types: string[],
  fold: (tx: Tx, events: EventBody[]) => Promise<void>,
): Promise<void> {
  let more = true;
  while (more) more = await transaction(platform, (tx) => foldPage(tx, name, types, fold));
}

async function foldPage(
  tx: Tx,
  name: string,
  types: string[],
  fold: (tx: Tx, events: EventBody[]) => Promise<void>,
): Promise<boolean> {
  await lockName(tx, `cursor:${name}`);
  const cursor = (await tx.db.eventCursor.findUnique({ where: { name } })) ?? { xid: 0n, eventId: 0n };
  // Ids commit out of order. Below the oldest running transaction, nothing more can appear.
  const rows = await tx.db.$queryRaw<{ xid: bigint; id: bigint; body: unknown }[]>`
    SELECT xid, id, CASE WHEN type = ANY(${types}) THEN body END AS body FROM "Event"
    WHERE (xid, id) > (${cursor.xid}, ${cursor.eventId})
      AND xid < pg_snapshot_xmin(pg_current_snapshot())::text::bigint
    ORDER BY xid, id LIMIT ${PAGE}`;
  const last = rows.at(-1);
  if (!last) return false;
  const events = rows.flatMap((row) => (row.body ? [eventBodySchema.parse(row.body)] : []));
  if (events.length > 0) await fold(tx, events);
  const position = { xid: last.xid, eventId: last.id };
  await tx.db.eventCursor.upsert({ where: { name }, create: { name, ...position }, update: position });
  return rows.length === PAGE;
}
