import { SEALING_MARGIN_MS, type Period } from '../../domain/evidence/bundle';
import { leafSchema } from '../../domain/evidence/log';
import { spansOf, type Span } from '../../domain/evidence/merkle';
import { readSubtrees } from '../../evidence/log/tree';
import type { Db } from '../../platform/database';

const PAGE = 2000;

export interface Stretch {
  start: number;
  end: number;
}

/** The first leaf that was sealed at or after an instant. Leaves are in order of time. */
async function firstSealedFrom(db: Db, instant: string, size: number): Promise<number> {
  let [low, high] = [0, size];
  while (low < high) {
    const index = Math.floor((low + high) / 2);
    const leaf = await db.leaf.findUniqueOrThrow({ where: { index }, select: { entry: true } });
    if (leafSchema.parse(JSON.parse(leaf.entry)).sealed < instant) low = index + 1;
    else high = index;
  }
  return low;
}

/** The unbroken stretch of the log that shows every run of a period, with one leaf to spare at each end. */
export async function stretchOf(
  db: Db,
  { from, to }: Period,
  size: number,
  anyOpen: boolean,
): Promise<Stretch> {
  const start = from ? Math.max(0, (await firstSealedFrom(db, from, size)) - 1) : 0;
  if (anyOpen) return { start, end: size };
  const after = await firstSealedFrom(db, new Date(Date.parse(to) + SEALING_MARGIN_MS).toISOString(), size);
  // A run that was sealed later still, as after an outage of the sealer, lengthens the stretch.
  const [{ last }] = await db.$queryRaw<[{ last: number | null }]>`
    SELECT max(index + 0)::float8 AS last FROM "Leaf"
    WHERE "openedAt" >= ${from ?? '-infinity'}::text::timestamptz AND "openedAt" < ${to}::text::timestamptz`;
  return { start, end: Math.min(size, Math.max(after, last ?? 0) + 1) };
}

export interface Walk {
  size: number;
  /** The leaves to show, beside those of the stretch. */
  leaves: number[];
  stretch: Stretch | null;
  /** Sizes at which the verifier must be able to work out the root. */
  cuts: number[];
}

/** The whole tree from left to right: the index of a leaf to show, or a subtree that stays closed. */
function* stepsOf({ size, leaves, stretch, cuts }: Walk): Iterable<number | Span> {
  const shown = [
    ...leaves.map((start) => ({ start, end: start + 1 })),
    ...(stretch ? [stretch] : []),
    ...[...cuts.filter((cut) => cut < size), size].map((start) => ({ start, end: start })),
  ].sort((a, b) => a.start - b.start);
  let at = 0;
  for (const { start, end } of shown) {
    yield* spansOf(at, start);
    for (at = Math.max(at, start); at < end; at += 1) yield at;
  }
}

async function linesOf(db: Db, steps: (number | Span)[]): Promise<string> {
  const subtrees = await readSubtrees(
    db,
    steps.filter((step) => typeof step !== 'number'),
  );
  const rows = await db.$queryRaw<{ index: number; entry: string }[]>`
    SELECT index::float8, entry FROM "Leaf" WHERE index = ANY(${steps.filter((step) => typeof step === 'number')}::bigint[])`;
  const entries = new Map(rows.map(({ index, entry }) => [index, entry]));
  let next = 0;
  // A leaf that is gone from the table leaves an empty line, at which the verifier points.
  const lineOf = (step: number | Span): string =>
    typeof step === 'number' ? (entries.get(step) ?? '') : JSON.stringify(subtrees[next++]);
  return steps.map((step) => `${lineOf(step)}\n`).join('');
}

export async function* proofLines(db: Db, walk: Walk): AsyncIterable<string> {
  const steps: (number | Span)[] = [];
  for (const step of stepsOf(walk)) {
    if (steps.push(step) === PAGE) yield await linesOf(db, steps.splice(0));
  }
  yield await linesOf(db, steps);
}
