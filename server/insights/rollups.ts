import type { Db } from '../platform/database';
import type { Platform } from '../platform/platform';
import { GRAINS, bucketOf, tile, type Span } from './buckets';

/** A table of sums. Its names are written into SQL, so they come from this file alone. */
export interface Rollup<Key extends string, Measure extends string> {
  table: string;
  keys: readonly Key[];
  measures: readonly Measure[];
}

export const USAGE = {
  table: 'UsageRollup',
  keys: ['agentId', 'teamId', 'shape'],
  measures: [
    ...['calls', 'successes', 'failures', 'costMicros', 'latencyMs'],
    ...['found', 'picked', 'lostOnReliability', 'lostOnPrice', 'lostOnHealth', 'nearMisses'],
  ],
} as const;
export type Usage = Record<(typeof USAGE.measures)[number], number>;

export const RUNS = {
  table: 'RunRollup',
  keys: ['teamId', 'shape'],
  measures: ['runs', 'completed', 'unserved', 'spentMicros'],
} as const;

export const HANDOFFS = {
  table: 'HandoffRollup',
  keys: ['teamId', 'fromAgentId', 'toAgentId'],
  measures: ['handoffs'],
} as const;

export type Fact<R extends Rollup<string, string>> = { at: number } & Record<R['keys'][number], string> &
  Partial<Record<R['measures'][number], number>>;

const quoted = (names: readonly string[]): string => names.map((name) => `"${name}"`).join(', ');

/** Most facts of a page fall in the same bucket, and adding them up here spares the database. */
function merged(
  keys: readonly string[],
  measures: readonly string[],
  facts: Record<string, unknown>[],
): object[] {
  const sums = new Map<string, Record<string, unknown>>();
  for (const fact of facts) {
    const at = bucketOf(Number(fact.at), GRAINS[0]);
    const name = `${at} ${keys.map((key) => fact[key]).join(' ')}`;
    const sum = sums.get(name);
    if (!sum) sums.set(name, { ...fact, at: new Date(at) });
    else
      for (const measure of measures)
        if (fact[measure]) sum[measure] = Number(sum[measure] ?? 0) + Number(fact[measure]);
  }
  return [...sums.values()];
}

/** Adds each fact to its bucket of every length. */
export async function addFacts<R extends Rollup<string, string>>(
  db: Db,
  { table, keys, measures }: R,
  facts: Fact<R>[],
): Promise<void> {
  if (facts.length === 0) return;
  const rows = merged(keys, measures, facts);
  await db.$executeRawUnsafe(
    `INSERT INTO "${table}" AS r (minutes, at, ${quoted(keys)}, ${quoted(measures)})
     SELECT grain, date_bin(make_interval(mins => grain), at, 'epoch') AS bucket, ${quoted(keys)},
       ${measures.map((name) => `coalesce(sum("${name}"), 0)`).join(', ')}
     FROM json_populate_recordset(NULL::"${table}", $1::text::json), unnest(ARRAY[${GRAINS.join()}]) AS grain
     GROUP BY grain, bucket, ${quoted(keys)}
     ON CONFLICT (minutes, at, ${quoted(keys)}) DO UPDATE
     SET ${measures.map((name) => `"${name}" = r."${name}" + excluded."${name}"`).join(', ')}`,
    JSON.stringify(rows),
  );
}

export interface SumQuery<Key extends string, By extends Key, Measure extends string> {
  spans: Span[];
  by: readonly By[];
  measures: readonly Measure[];
  /** The ids that a key must be among. */
  where?: Partial<Record<Key, readonly string[]>>;
}

/** Sums a rollup over each span. `span` in a row is an index into `spans`. */
export async function sum<Key extends string, By extends Key, Measure extends string, Asked extends Measure>(
  { pool }: Platform,
  { table }: Rollup<Key, Measure>,
  { spans, by, measures, where = {} }: SumQuery<Key, By, Asked>,
): Promise<({ span: number } & Record<By, string> & Record<Asked, number>)[]> {
  const tiles = spans.flatMap((span, index) =>
    tile(span).map(({ minutes, from, to }) => ({
      span: index,
      grain: minutes,
      since: new Date(from),
      until: new Date(to),
    })),
  );
  const values: unknown[] = [JSON.stringify(tiles)];
  const conditions = Object.entries(where).map(
    ([key, ids]) => `AND "${key}" = ANY($${values.push(ids)}::uuid[])`,
  );
  const groups = quoted(['span', ...by]);
  // OFFSET 0 keeps the planner to one index range for each tile, whatever its statistics say.
  const { rows } = await pool.query(
    `SELECT ${groups}, ${measures.map((name) => `sum("${name}")::float8 AS "${name}"`).join(', ')}
     FROM json_to_recordset($1::json) AS tile (span int, grain int, since timestamptz, until timestamptz),
     LATERAL (
       SELECT ${quoted([...by, ...measures])} FROM "${table}"
       WHERE minutes = grain AND at >= since AND at < until ${conditions.join(' ')}
       OFFSET 0
     ) AS bucket
     GROUP BY ${groups}`,
    values,
  );
  return rows;
}
