import type { EventBody } from '../domain/event';
import type { Platform } from '../platform/platform';
import { transaction, type Tx } from '../platform/transaction';
import { takeEvents } from './cursor';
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
  const { listed, more } = await takeEvents(tx, name, PAGE);
  const events = await readEvents(
    tx.db,
    listed.filter(({ type }) => types.includes(type)),
  );
  if (events.length > 0) await fold(tx, events);
  return more;
}
