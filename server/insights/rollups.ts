import type { Db } from '../platform/database';
import { Prisma } from '../platform/generated/client';
import type { Platform } from '../platform/platform';
import { GRAINS, bucketOf, tile, type Span } from './buckets';

/** A table of sums. Its names are written into SQL, so they come from this file alone. */
export interface Rollup<Key extends string, Measure extends string> {
  table: string;
  keys: readonly Key[];
  measures: readonly Measure[];
  /** Tables that hold the same facts under fewer keys, the smallest first. They are written and chosen here. */
  summaries?: readonly Rollup<string, string>[];
}

const USAGE_MEASURES = [
  ...['calls', 'successes', 'failures', 'costMicros', 'latencyMs'],
  ...['found', 'picked', 'lostOnReliability', 'lostOnPrice', 'lostOnHealth', 'nearMisses'],
] as const;

export const USAGE = {
  table: 'UsageRollup',
  keys: ['agentId', 'teamId', 'shape'],
  measures: USAGE_MEASURES,
  summaries: [
    { table: 'AgentRollup', keys: ['agentId'], measures: USAGE_MEASURES },
    { table: 'AgentShapeRollup', keys: ['agentId', 'shape'], measures: ['calls'] },
    { table: 'AgentTeamRollup', keys: ['agentId', 'teamId'], measures: ['calls', 'successes', 'costMicros'] },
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
  summaries: [{ table: 'AgentPairRollup', keys: ['fromAgentId', 'toAgentId'], measures: ['handoffs'] }],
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

function upsertInto({ table, keys, measures }: Rollup<string, string>): string {
  return `INSERT INTO "${table}" AS r (minutes, at, ${quoted(keys)}, ${quoted(measures)})
    SELECT grain, date_bin(make_interval(mins => grain), at, 'epoch') AS bucket, ${quoted(keys)},
           ${measures.map((name) => `coalesce(sum("${name}"), 0)`).join(', ')}
    FROM facts, unnest(ARRAY[${GRAINS.join()}]) AS grain WHERE coalesce(${quoted(measures)}) IS NOT NULL
    GROUP BY grain, bucket, ${quoted(keys)}
    ON CONFLICT (minutes, at, ${quoted(keys)}) DO UPDATE
    SET ${measures.map((name) => `"${name}" = r."${name}" + excluded."${name}"`).join(', ')}`;
}

/** Adds each fact to its bucket of every length, in the rollup and in its summaries. */
export async function addFacts<R extends Rollup<string, string>>(
  db: Db,
  rollup: R,
  facts: Fact<R>[],
): Promise<void> {
  if (facts.length === 0) return;
  const { table, keys, measures, summaries = [] } = rollup;
  await db.$executeRawUnsafe(
    `WITH facts AS (SELECT * FROM json_populate_recordset(NULL::"${table}", $1::text::json))
     ${summaries.map((summary, n) => `, summary${n} AS (${upsertInto(summary)})`).join('')}
     ${upsertInto(rollup)}`,
    JSON.stringify(merged(keys, measures, facts)),
  );
}

type Ids<Key extends string> = Partial<Record<Key, readonly string[]>>;

export interface Restriction<Key extends string> {
  /** The ids that each key must be among. */
  where?: Ids<Key>;
  /** The same, but one key that is among its ids is enough. */
  either?: Ids<Key>;
  except?: Ids<Key>;
  /** Any other condition on a row `r`. No summary is read with it. */
  scope?: Prisma.Sql;
}

export interface SumQuery<
  Key extends string,
  By extends Key,
  Measure extends string,
> extends Restriction<Key> {
  spans: Span[];
  by: readonly By[];
  measures: readonly Measure[];
}

/** What `sum` selects, for a query that goes on to count or rank the rows. */
export function summed<Key extends string, Measure extends string>(
  rollup: Rollup<Key, Measure>,
  {
    spans,
    by,
    measures,
    where = {},
    either = {},
    except = {},
    scope,
  }: SumQuery<NoInfer<Key>, NoInfer<Key>, NoInfer<Measure>>,
): Prisma.Sql {
  const { sql, raw, join } = Prisma;
  const needed = [...by, ...measures, ...Object.keys({ ...where, ...either, ...except })];
  const holds = (summary: Rollup<string, string>): boolean =>
    !scope && needed.every((name) => summary.keys.includes(name) || summary.measures.includes(name));
  const { table } = rollup.summaries?.find(holds) ?? rollup;
  const among = (ids: Ids<Key>): Prisma.Sql[] =>
    Object.entries(ids).map(([key, list]) => sql`${raw(`"${key}"`)} = ANY(${list})`);
  const anyOf = among(either);
  const conditions = [
    scope ?? sql`TRUE`,
    ...among(where),
    ...among(except).map((condition) => sql`NOT ${condition}`),
    ...(anyOf.length > 0 ? [join(anyOf, ' OR ', '(', ')')] : []),
  ];
  const tiles = spans.flatMap((span, index) =>
    tile(span).map(({ minutes, from, to }) => ({
      span: index,
      grain: minutes,
      since: new Date(from),
      until: new Date(to),
    })),
  );
  const groups = raw(quoted(['span', ...by]));
  // OFFSET 0 keeps the planner to one index range for each tile, whatever its statistics say.
  return sql`SELECT ${groups}, ${raw(measures.map((name) => `sum("${name}"::float8) AS "${name}"`).join())}
    FROM json_to_recordset(${JSON.stringify(tiles)}::json) AS tile (span int, grain int, since timestamptz, until timestamptz),
    LATERAL (
      SELECT ${raw(quoted([...by, ...measures]))} FROM ${raw(`"${table}"`)} r
      WHERE minutes = grain AND at >= since AND at < until AND ${join(conditions, ' AND ')}
      OFFSET 0
    ) AS bucket
    GROUP BY ${groups}`;
}

// A bucket's rows lie together but in no order, so a bitmap scan visits each page once where an index scan would
// visit it for every row. With the default memory, the planner sorts on disk what it could hash.
const FOR_SUMS = `BEGIN; SET LOCAL enable_indexscan = off; SET LOCAL enable_seqscan = off; SET LOCAL work_mem = '32MB'`;

/** Runs a query over rollups. The rows come as one text, which takes the client a third of the time. */
export async function rowsOf<Row>({ pool }: Platform, query: Prisma.Sql): Promise<Row[]> {
  const client = await pool.connect();
  try {
    await client.query(FOR_SUMS);
    const { rows } = await client.query<{ all: Row[] | null }>(
      `SELECT json_agg(one) AS all FROM (${query.text}) one`,
      query.values,
    );
    return rows[0]?.all ?? [];
  } finally {
    await client.query('ROLLBACK').finally(() => client.release());
  }
}

/** Sums a rollup over each span. `span` in a row is an index into `spans`. */
export function sum<Key extends string, By extends Key, Measure extends string, Asked extends Measure>(
  platform: Platform,
  rollup: Rollup<Key, Measure>,
  query: SumQuery<Key, By, Asked>,
): Promise<({ span: number } & Record<By, string> & Record<Asked, number>)[]> {
  return rowsOf(platform, summed(rollup, query));
}
