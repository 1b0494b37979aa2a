import { checkpointText, type Checkpoint, type Leaf } from '../../domain/evidence/log';
import { emptyFrontier, extend, leafHash, rootOf, type Frontier } from '../../domain/evidence/merkle';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { transaction, type Tx } from '../../platform/transaction';
import { eventsIn, takeEvents } from '../cursor';
import type { IdRange } from '../listing';
import { signText } from '../signing-key';
import { BrokenLog, checkedFrontier, logId, readCheckpoint } from './tree';

const INTERVAL_MS = 1000;
/** With nothing to seal, a checkpoint is still signed this often, so that silence is on record too. */
const IDLE_MS = 60_000;
const PAGE = 10_000;

/**
 * A review enters the log with its second event. Were its opening sealed alone, the growth of the log
 * would tell a reviewer that a seed had been planted. The proposal is sealed in its run's stream.
 */
const SEALED_WITH_THE_NEXT = 'review.opened';

interface Head {
  stream: string;
  seq: number;
  hash: string;
  at: Date;
  name: string;
  opened: Date | null;
  team: string | null;
}

function headsIn({ db }: Tx, ranges: IdRange[]): Promise<Head[]> {
  return db.$queryRaw`
    WITH heads AS (
      SELECT DISTINCT ON (e.stream COLLATE "C") e.id, e.stream, e.seq, e.hash, e."runId", max(e.at) OVER () AS at
      FROM ${eventsIn(ranges)} WHERE e.type <> ${SEALED_WITH_THE_NEXT}
      ORDER BY e.stream COLLATE "C", e.seq DESC
    )
    SELECT h.stream, h.seq, h.hash, h.at, r."createdAt" AS opened, r."teamId" AS team,
      CASE WHEN r."teamId" IS NOT NULL THEN h.stream
        ELSE coalesce((SELECT hash FROM "Event" WHERE stream = h.stream AND seq = 1), h.hash) END AS name
    FROM heads h LEFT JOIN LATERAL (
      SELECT "createdAt", "teamId" FROM "Run" WHERE id = h."runId" AND h.stream = 'run:' || h."runId" LIMIT 1
    ) r ON true
    ORDER BY h.id`;
}

async function addLeaves({ db }: Tx, frontier: Frontier, heads: Head[], sealed: string): Promise<void> {
  const rows = heads.map(({ stream, name, seq, hash, team, opened }) => {
    // These keys are in order and the values are plain, so this is already canonical JSON.
    const leaf: Leaf = { hash, opened: opened?.toISOString() ?? null, sealed, seq, stream: name, team };
    const entry = JSON.stringify(leaf);
    const index = frontier.size;
    const hashes = extend(frontier, { level: 0, hash: leafHash(entry) }).join('');
    return { index, stream, opened: leaf.opened, entry, hashes };
  });
  await db.$executeRaw`
    INSERT INTO "Leaf" (index, stream, "openedAt", entry, hashes)
    SELECT index, stream, opened, entry, decode(hashes, 'hex')
    FROM json_to_recordset(${JSON.stringify(rows)}::text::json)
      AS l(index bigint, stream text, opened timestamptz, entry text, hashes text)`;
}

/** Signs the log's newest checkpoint. The caller holds the sealer's lock. */
export async function signHead(
  { platform: { keys }, db }: Tx,
  frontier: Frontier,
  { time, epoch }: Pick<Checkpoint, 'time' | 'epoch'>,
): Promise<Checkpoint> {
  const body = {
    log: logId(keys),
    ...(epoch && { epoch }),
    size: frontier.size,
    root: rootOf(frontier),
    time,
  };
  const checkpoint = { ...body, ...signText(keys, checkpointText(body)) };
  await db.logHead.upsert({ where: { id: 1 }, create: { id: 1, checkpoint }, update: { checkpoint } });
  return checkpoint;
}

async function sealPage(tx: Tx, notBefore: number): Promise<{ checkpoint: Checkpoint; more: boolean }> {
  const { platform, db } = tx;
  // The cursor's lock also makes this the log's only writer.
  const { ranges, more } = await takeEvents(tx, 'sealer', PAGE);
  const heads = ranges.length > 0 ? await headsIn(tx, ranges) : [];
  const last = await readCheckpoint(db);
  const lastTime = last ? Date.parse(last.time) : 0;
  if (last && heads.length === 0 && lastTime >= notBefore) return { checkpoint: last, more };

  // Signing whatever the tables hold would launder a change that someone made to them.
  const frontier = last ? await checkedFrontier(platform, db, last) : emptyFrontier();
  if (!last && (await db.leaf.findFirst())) throw new BrokenLog('The log has leaves but no checkpoint.');
  const time = new Date(Math.max(tx.now.getTime(), lastTime, heads[0]?.at.getTime() ?? 0)).toISOString();
  if (heads.length > 0) await addLeaves(tx, frontier, heads, time);
  return { checkpoint: await signHead(tx, frontier, { time, epoch: last?.epoch }), more };
}

/** Seals every event that has committed, and returns a checkpoint over them from `notBefore` or later. */
export async function seal(platform: Platform, notBefore = Date.now()): Promise<Checkpoint> {
  for (;;) {
    const { checkpoint, more } = await transaction(platform, (tx) => sealPage(tx, notBefore));
    if (!more) return checkpoint;
  }
}

export function startSealer(platform: Platform): void {
  repeat(platform, 'seal', INTERVAL_MS, () => seal(platform, Date.now() - IDLE_MS));
}
