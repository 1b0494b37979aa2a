import { epochOf, epochSchema, undoneBy, type Epoch } from '../../domain/evidence/epoch';
import { checkpointText, type Checkpoint } from '../../domain/evidence/log';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';
import { lockName, type Tx } from '../../platform/transaction';
import { isOurs } from '../signing-key';
import { signHead } from './seal';
import { BrokenLog, checkedFrontier, readCheckpoint, readFrontier } from './tree';

/** The epochs after the first, the oldest first. */
export async function readEpochs(db: Db): Promise<Epoch[]> {
  const rows = await db.restore.findMany({ select: { epoch: true } });
  return rows
    .flatMap(({ epoch }) => (epoch ? epochSchema.parse(epoch) : []))
    .sort((a, b) => a.number - b.number);
}

async function contains(platform: Platform, db: Db, checkpoint: Checkpoint): Promise<boolean> {
  try {
    await checkedFrontier(platform, db, checkpoint);
    return true;
  } catch (error) {
    if (error instanceof BrokenLog) return false;
    throw error;
  }
}

/**
 * Whether the database is an earlier state of the one that signed `kept`. A log that does not match its own
 * checkpoint was tampered with instead, and is left to the self-check: a new epoch would launder it.
 */
export async function isBehind(platform: Platform, db: Db, kept: Checkpoint): Promise<boolean> {
  if (undoneBy(kept, await readEpochs(db)) || !(await isOurs(platform, checkpointText(kept), kept)))
    return false;
  const head = await readCheckpoint(db);
  if (epochOf(kept) <= epochOf(head) && (await contains(platform, db, kept))) return false;
  return head ? contains(platform, db, head) : !(await db.leaf.findFirst());
}

async function lastContained(
  { platform, db }: Tx,
  outside: readonly Checkpoint[],
): Promise<Checkpoint | null> {
  for (const one of [...outside].reverse()) if (await contains(platform, db, one)) return one;
  return null;
}

/** Signs the first checkpoint of a new epoch. Null, with nothing signed, when the log is not sound. */
export async function beginEpoch(tx: Tx, outside: readonly Checkpoint[]): Promise<Epoch | null> {
  const { platform, db } = tx;
  const kept = outside.at(-1);
  await lockName(tx, 'cursor:sealer');
  const head = await readCheckpoint(db);
  if (head ? !(await contains(platform, db, head)) : await db.leaf.findFirst()) return null;
  const lost = kept && !(await contains(platform, db, kept)) ? kept : null;
  // A head from after the lost checkpoint was signed after the database went back, so the logs parted before it.
  const fork = lost && head && head.time > lost.time ? await lastContained(tx, outside) : head;
  const epoch = {
    // The same backup can be restored twice, and each time is an epoch of its own.
    number: Math.max(epochOf(head), epochOf(kept)) + 1,
    beganAt: new Date(Math.max(tx.now.getTime(), head ? Date.parse(head.time) : 0)).toISOString(),
    size: fork?.size ?? 0,
    sealedUntil: fork?.time ?? null,
    lost,
  };
  await signHead(tx, await readFrontier(db, head?.size ?? 0), { time: epoch.beganAt, epoch: epoch.number });
  return epoch;
}
