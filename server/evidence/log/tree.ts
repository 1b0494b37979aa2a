import { checkpointSchema, checkpointText, type Checkpoint } from '../../domain/evidence/log';
import { rootOf, spansOf, type Frontier, type Span, type Subtree } from '../../domain/evidence/merkle';
import type { Db } from '../../platform/database';
import type { Keys } from '../../platform/crypto/keys';
import type { Platform } from '../../platform/platform';
import { isOurs } from '../signing-key';

const HASH_BYTES = 32;

/** The stored log is not what was signed. */
export class BrokenLog extends Error {}

export const logId = ({ fingerprint }: Pick<Keys, 'fingerprint'>): string => fingerprint.slice(0, 32);

export async function readSubtrees(db: Db, spans: Span[]): Promise<Subtree[]> {
  if (spans.length === 0) return [];
  const rows = await db.leaf.findMany({
    where: { index: { in: spans.map(({ end }) => end - 1) } },
    select: { index: true, hashes: true },
  });
  const byEnd = new Map(rows.map(({ index, hashes }) => [Number(index) + 1, Buffer.from(hashes)]));
  return spans.map(({ level, end }) => {
    const hash = byEnd.get(end)?.toString('hex', level * HASH_BYTES, (level + 1) * HASH_BYTES);
    if (!hash) throw new BrokenLog(`Leaf ${end - 1} of the log is missing.`);
    return { level, hash };
  });
}

export async function readFrontier(db: Db, size: number): Promise<Frontier> {
  return { size, subtrees: await readSubtrees(db, spansOf(0, size)) };
}

export async function readCheckpoint(db: Db): Promise<Checkpoint | null> {
  const head = await db.logHead.findFirst();
  return head && checkpointSchema.parse(head.checkpoint);
}

/** The tree as far as a checkpoint, once it is certain that we signed it and that the tree still matches. */
export async function checkedFrontier(platform: Platform, db: Db, checkpoint: Checkpoint): Promise<Frontier> {
  const { size, time, root } = checkpoint;
  if (!(await isOurs(platform, checkpointText(checkpoint), checkpoint))) {
    throw new BrokenLog(`The checkpoint of ${time} is not signed by a key in the key file.`);
  }
  const frontier = await readFrontier(db, size);
  if (rootOf(frontier) !== root) {
    throw new BrokenLog(`The first ${size} leaves of the log differ from the checkpoint of ${time}.`);
  }
  return frontier;
}
