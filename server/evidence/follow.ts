import { eventBodySchema, type EventBody } from '../domain/event';
import type { Platform } from '../platform/platform';
import { transaction, type Tx } from '../platform/transaction';
import { eventsIn, takeEvents } from './cursor';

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
  const { ranges, more } = await takeEvents(tx, name, PAGE);
  if (ranges.length === 0) return false;
  const rows = await tx.db.$queryRaw<{ body: unknown }[]>`
    SELECT e.body FROM ${eventsIn(ranges)} WHERE e.type = ANY(${types}) ORDER BY e.id`;
  const events = rows.map((row) => eventBodySchema.parse(row.body));
  if (events.length > 0) await fold(tx, events);
  return more;
}
