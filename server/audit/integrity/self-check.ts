import { HOUR_MS } from '../../domain/durations';
import { leafSchema, type Checkpoint } from '../../domain/evidence/log';
import { extend, leafHash, rootOf, spansOf } from '../../domain/evidence/merkle';
import { jsonOf } from '../../domain/evidence/verify/source';
import {
  BrokenLog,
  checkedFrontier,
  readCheckpoint,
  readFrontier,
  readSubtrees,
} from '../../evidence/log/tree';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';
import { raiseAlert } from './alerts';
import { keptOutside } from './outside';
import { mismatchWith } from './publish';

const PAGE = 500;
/** The rest between one walk over the whole log and the next. */
const REST_MS = HOUR_MS;

/** Rebuilds the root from these leaves' own text, so that what is compared with the events is what was signed. */
async function checkLeaves(db: Db, head: Checkpoint, start: number, end: number): Promise<void> {
  const frontier = await readFrontier(db, start);
  const leaves = await db.leaf.findMany({
    where: { index: { gte: start, lt: end } },
    orderBy: { index: 'asc' },
  });
  for (const { index, entry, hashes } of leaves) {
    const at = frontier.size;
    const worked = extend(frontier, { level: 0, hash: leafHash(entry) }).join('');
    if (
      Number(index) !== at ||
      worked !== Buffer.from(hashes).toString('hex') ||
      !leafSchema.safeParse(jsonOf(entry)).success
    )
      throw new BrokenLog(`Leaf ${at} of the log was changed or removed.`);
  }
  for (const subtree of await readSubtrees(db, spansOf(end, head.size))) extend(frontier, subtree);
  if (rootOf(frontier) !== head.root)
    throw new BrokenLog(`Leaves from ${start} of the log are not those that were signed.`);
}

/** Checks the events that each leaf added to its stream: all there, chained, and ending in the sealed hash. */
async function brokenStreams(db: Db, start: number, end: number): Promise<string[]> {
  const rows = await db.$queryRaw<{ stream: string }[]>`
    SELECT DISTINCT l.stream FROM "Leaf" l,
      LATERAL (SELECT (l.entry::json->>'seq')::int AS seq, l.entry::json->>'hash' AS hash) head
      LEFT JOIN LATERAL (
        SELECT (entry::json->>'seq')::int AS seq, entry::json->>'hash' AS hash FROM "Leaf"
        WHERE stream = l.stream AND index < l.index ORDER BY index DESC LIMIT 1
      ) before ON true
    WHERE l.index >= ${start} AND l.index < ${end} AND head.seq > coalesce(before.seq, 0) AND (
      SELECT count(*) = head.seq - coalesce(before.seq, 0) AND bool_and(
        hash = encode(sha256(convert_to(text, 'UTF8')), 'hex') AND (seq < head.seq OR hash = head.hash)
        AND strpos(text, '"prev":' || coalesce('"' || prev || '"', 'null') || ',"release":') > 0)
      FROM (
        SELECT seq, hash, body::text AS text, lag(hash, 1, before.hash) OVER (ORDER BY seq) AS prev FROM "Event"
        WHERE stream = l.stream AND seq > coalesce(before.seq, 0) AND seq <= head.seq
      ) added
    ) IS NOT TRUE LIMIT 3`;
  return rows.map(({ stream }) => stream);
}

async function checkOutside(platform: Platform): Promise<void> {
  for (const kept of await keptOutside(platform)) {
    const problem = await mismatchWith(platform, kept);
    // Every later day would say the same.
    if (problem) return raiseAlert(platform, problem);
  }
}

async function walk(platform: Platform, head: Checkpoint, start: number, end: number): Promise<void> {
  await checkLeaves(platform.db, head, start, end);
  for (const stream of await brokenStreams(platform.db, start, end))
    await raiseAlert(platform, `Events of ${stream} were changed or removed after they were sealed.`);
}

async function alerting(platform: Platform, check: () => Promise<unknown>): Promise<void> {
  await check().catch((error: unknown) => {
    if (!(error instanceof BrokenLog)) throw error;
    return raiseAlert(platform, error.message);
  });
}

/** Checks the head of the log and the next page of it. Resolves to true when a whole walk is done. */
export async function selfCheck(platform: Platform, { restart = false } = {}): Promise<boolean> {
  const { db } = platform;
  const state = await db.selfCheck.findFirst();
  // Leaves first: they commit with their checkpoint, so the other order could see the one without the other.
  const hasLeaves = (await db.leaf.findFirst({ select: { index: true } })) !== null;
  const head = await readCheckpoint(db);
  if (!head) {
    if (hasLeaves) await raiseAlert(platform, 'The log has leaves but no checkpoint.');
    return true;
  }
  await alerting(platform, () => checkedFrontier(platform, db, head));
  const start = restart ? 0 : Math.min(head.size, Number(state?.nextLeaf ?? 0));
  if (start === 0 && !restart && Date.now() - (state?.completedAt?.getTime() ?? 0) < REST_MS) return true;

  const end = Math.min(head.size, start + PAGE);
  await alerting(platform, () => walk(platform, head, start, end));
  const done = end === head.size;
  const next = done ? { nextLeaf: 0, completedAt: new Date() } : { nextLeaf: end };
  await db.selfCheck.upsert({ where: { id: 1 }, create: { id: 1, ...next }, update: next });
  if (start === 0) await checkOutside(platform);
  return done;
}
