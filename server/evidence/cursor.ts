import { z } from 'zod';
import { Prisma } from '../platform/generated/client';
import { lockName, type Tx } from '../platform/transaction';
import { listEvents, type IdRange, type Listed } from './listing';

// Event ids commit out of order, so a cursor is the next id and the gaps below it that may still fill.
// Unlike a transaction id, that survives a dump and restore, and no long transaction can hold it up.

const GAP_GRACE_MS = 60_000;
const NO_END = Number.MAX_SAFE_INTEGER;

const gapSchema = z.object({
  from: z.int(),
  to: z.int(),
  /** Whoever holds these ids began before this transaction did. */
  xid: z.number(),
  foundAt: z.number(),
});
const positionSchema = z.object({ next: z.int(), gaps: z.array(gapSchema) });

export interface Taken {
  listed: Listed[];
  /** The same events. Every id in these ranges has committed. */
  ranges: IdRange[];
  /** False once nothing more had committed. */
  more: boolean;
}

/** The events in some ranges of ids, as a table named `e`. */
export function eventsIn(ranges: IdRange[]): Prisma.Sql {
  // OFFSET 0 keeps the planner to one index scan for each range.
  return Prisma.sql`
    json_to_recordset(${JSON.stringify(ranges)}::text::json) AS ids("from" bigint, "to" bigint),
    LATERAL (SELECT * FROM "Event" WHERE id >= ids."from" AND id < ids."to" OFFSET 0) e`;
}

function without<T extends IdRange>(gap: T, taken: IdRange[]): T[] {
  const left: T[] = [];
  let { from } = gap;
  for (const range of taken.filter((range) => range.to > gap.from && range.from < gap.to)) {
    if (range.from > from) left.push({ ...gap, from, to: range.from });
    from = range.to;
  }
  return from < gap.to ? [...left, { ...gap, from }] : left;
}

function rangesOf(listed: Listed[]): IdRange[] {
  const ranges: IdRange[] = [];
  for (const { id } of listed) {
    const last = ranges.at(-1);
    if (last?.to === id) last.to++;
    else ranges.push({ from: id, to: id + 1 });
  }
  return ranges;
}

/** Moves a named cursor over the next events. It is held until the transaction ends, and commits with it. */
export async function takeEvents(tx: Tx, name: string, limit: number): Promise<Taken> {
  await lockName(tx, `cursor:${name}`);
  const stored = await tx.db.eventCursor.findUnique({ where: { name } });
  const { next, gaps } = stored ? positionSchema.parse(stored.position) : { next: 1, gaps: [] };
  const { listed, oldestXid } = await listEvents(tx, [...gaps, { from: next, to: NO_END }], limit);
  const ranges = rangesOf(listed);
  const more = listed.length === limit;

  // A gap that outlives every transaction that could have filled it was rolled back.
  const now = Date.now();
  const open = gaps.filter(({ xid, foundAt }) => more || oldestXid <= xid || now - foundAt < GAP_GRACE_MS);
  if (ranges.length === 0 && open.length === gaps.length) return { listed, ranges, more };

  const end = Math.max(next, ranges.at(-1)?.to ?? 0);
  const skipped = without({ from: next, to: end }, ranges);
  const xid = skipped.length > 0 ? await ownXid(tx) : 0;
  const position = {
    next: end,
    gaps: [
      ...open.flatMap((gap) => without(gap, ranges)),
      ...skipped.map((gap) => ({ ...gap, xid, foundAt: now })),
    ],
  };
  await tx.db.eventCursor.upsert({ where: { name }, create: { name, position }, update: { position } });
  return { listed, ranges, more };
}

/** Passes over all that has happened so far, for a follower that was not wanted until now. */
export async function skipEvents(tx: Tx, name: string): Promise<void> {
  await lockName(tx, `cursor:${name}`);
  const { _max: last } = await tx.db.event.aggregate({ _max: { id: true } });
  const position = { next: Number(last.id ?? 0) + 1, gaps: [] };
  await tx.db.eventCursor.upsert({ where: { name }, create: { name, position }, update: { position } });
}

async function ownXid({ db }: Tx): Promise<number> {
  const [{ xid }] = await db.$queryRaw<[{ xid: number }]>`SELECT pg_current_xact_id()::text::float8 AS xid`;
  return xid;
}
