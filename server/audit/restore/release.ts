import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { command } from '../../access/command';
import { Refusal } from '../../domain/errors';
import { plainText } from '../../domain/json';
import { RESTORE_PATH } from '../../domain/restore';
import { retractNotices } from '../../notices/notify';
import type { Db } from '../../platform/database';
import { dispatchHold } from '../../platform/dispatch-hold';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { lockName } from '../../platform/transaction';
import { RESTORE_STREAM } from './findings';

const LOOK_MS = 1000;

export const releaseSchema = z.strictObject({ reason: plainText(500).min(1) });

export async function isUnreleased(db: Db): Promise<boolean> {
  return (await db.restore.count({ where: { releasedAt: null } })) > 0;
}

/** Keeps this process's worker stopped while a restore is unreleased. It must start before the worker does. */
export async function watchRestores(platform: Platform): Promise<void> {
  const hold = dispatchHold(platform);
  async function look(): Promise<void> {
    const was = hold.restored;
    hold.restored = await isUnreleased(platform.db);
    if (was && !hold.restored) platform.bus.publish('run_queued');
  }
  await look();
  platform.closers.add(platform.bus.subscribe('restore', repeat(platform, 'restores', LOOK_MS, look)));
}

export function releaseRestore(
  caller: Caller,
  { reason }: z.infer<typeof releaseSchema>,
): Promise<{ releasedAt: string }> {
  demand(caller, 'stops.manage');
  if (dispatchHold(caller.platform).rewound)
    throw new Refusal('conflict', 'The database went back in time while Signalbox ran. Restart it first.');
  return command(caller, 'stops.manage', async (tx) => {
    await lockName(tx, 'restore');
    const last = await tx.db.restore.findFirst({ where: { releasedAt: null }, orderBy: { id: 'desc' } });
    if (!last) throw new Refusal('conflict', 'Dispatch is not stopped by a restore.');
    if (!last.findings)
      throw new Refusal(
        'conflict',
        'Signalbox is still going through the unfinished runs. Try again shortly.',
      );
    await tx.db.restore.updateMany({
      where: { releasedAt: null },
      data: { releasedAt: tx.now, releaserId: caller.principal.id, reason },
    });
    await retractNotices(tx, RESTORE_PATH);
    tx.hint('restore');
    return {
      result: { releasedAt: tx.now.toISOString() },
      event: await tx.record(RESTORE_STREAM, { type: 'restore.released', data: { restoreId: last.id } }),
    };
  });
}
