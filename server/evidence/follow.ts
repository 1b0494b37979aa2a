import type { EventBody } from '../domain/event';
import { Prisma } from '../platform/generated/client';
import type { Platform } from '../platform/platform';
import { transaction, type Tx } from '../platform/transaction';
import { eventsIn, takeEvents } from './cursor';
import { readEvents } from './recent';

const PAGE = 5000;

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
  const events = await readEvents(tx.db, Prisma.sql`${eventsIn(ranges)} WHERE e.type = ANY(${types})`);
  if (events.length > 0) await fold(tx, events);
  return more;
}
