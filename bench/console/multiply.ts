import type { ClientBase } from 'pg';
import { GRAINS } from '../../server/insights/buckets';
import { QUEUES, REQUESTERS, REVIEWERS, TEAMS, USE_CASES } from './company';
import { TABLES, rollupTables } from './originals';
import { quoted, stamp, valuesOf, withPatterns } from './pattern';

export interface Stretch {
  from: number;
  to: number;
  runs: number;
  /** The rate at the end over the mean rate. */
  rise: number;
}

/** No screen reads these further back than a fortnight. */
const RECENT_ROLLUPS = ['CallRollup', 'ModelRollup', 'OutputRollup'];

/** A whole number below `count`, each less likely than the one before, as in Zipf's law. */
const zipf = (count: number | string): string => `(floor(exp(random() * ln(${count} + 1)))::int - 1)`;

/** One row for each run to be made: which original it is a copy of, when, and whose. */
async function drawCopies(db: ClientBase, { from, to, runs, rise }: Stretch): Promise<void> {
  await db.query(`
    SELECT setseed(${(runs % 997) / 997});
    CREATE TEMP TABLE copy AS
    WITH pool AS MATERIALIZED (
      -- The example company sends a quarter of its runs to review. Here it is about one in ten.
      SELECT array_agg(n) AS originals, (SELECT count(*)::int FROM bench.branch) AS branches
      FROM bench.original, generate_series(1, CASE WHEN reviewed THEN 1 ELSE 3 END)
    ), drawn AS MATERIALIZED (
      SELECT i, (${from} + ${to - from} * (i::float8 / ${runs}) ^ ${1 / rise})::bigint AS ms, branches,
        originals[1 + floor(random() * cardinality(originals))::int] AS original,
        ${zipf(TEAMS)} AS team, ${zipf(3)} AS habit, random() AS reach, random() AS luck
      FROM pool, generate_series(1, ${runs}) i
    )
    SELECT i, d.original, at, at - o."createdAt" AS shift, t.id::text AS team,
      regexp_replace(lpad(to_hex(ms), 12, '0') || '7000' || '8' || lpad(to_hex(i), 7, '0'), '(.{8})(.{4})(.{4})(.{4})', '\\1-\\2-\\3-\\4-') AS own,
      CASE WHEN o.reviewed THEN left(overlay(overlay(md5(ms::text || i)::uuid::text PLACING '4' FROM 15) PLACING '8' FROM 20), 28) END AS scattered,
      -- A team mostly uses its own agents, then those of three of the ten shared branches, and now and then any.
      lpad((CASE WHEN reach < 0.6 THEN (CASE WHEN d.team = ${TEAMS - 1} THEN branches - 1 ELSE d.team % (branches - 1) END)
        WHEN reach < 0.99 THEN (d.team * habit + habit) % 10 ELSE floor(random() * branches)::int END)::text, 4, '0') AS branch,
      t.requesters[1 + ${zipf(REQUESTERS + 1)}]::text AS requester,
      t.reviewers[1 + ${zipf(REVIEWERS + 1)}]::text AS reviewer,
      'case-' || CASE WHEN luck < 0.0005 THEN ${USE_CASES - 1} ELSE (d.team + (luck > 0.8)::int) % ${USE_CASES - 1} END AS "useCase",
      'queue-' || d.team % ${QUEUES} AS queue,
      o.reviewed OR o.acted OR at > now() - interval '7 days' AS whole
    FROM drawn d, to_timestamp(ms / 1000.0) AS at,
      LATERAL (SELECT * FROM bench.original WHERE n = d.original) o, LATERAL (SELECT * FROM bench.team WHERE n = d.team) t
    ORDER BY i;
    ANALYZE copy`);
}

async function addToRollup(db: ClientBase, table: string): Promise<void> {
  const values = await valuesOf(db, table);
  const { rows } = await db.query<{ name: string }>(
    `SELECT attname AS name FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY(indkey)
     WHERE indrelid = $1::regclass AND indisprimary`,
    [`"${table}"`],
  );
  const primary = rows.map(({ name }) => name);
  const others = [...values.keys()].filter((name) => name !== 'minutes' && name !== 'at');
  const keys = others.filter((name) => primary.includes(name));
  const measures = others.filter((name) => !primary.includes(name));
  const sums = measures.map((name) => `sum("${name}")`).join();
  const groups = keys.map((key) => `, "${key}"`).join('');
  await db.query(`
    CREATE TEMP TABLE fact AS SELECT c.at, ${others.map((name) => `${values.get(name)} AS "${name}"`).join()}
    FROM copy c, ${withPatterns(table)} ${RECENT_ROLLUPS.includes(table) ? `WHERE c.at > now() - interval '16 days'` : ''}`);
  for (const grain of GRAINS) {
    // Buckets shorter than a day are read only at the edges of a range's periods, which long ago are months.
    const read =
      grain < 1440
        ? `at > now() - interval '62 days' OR extract(day FROM at + interval '1 day') <= 2`
        : 'true';
    await db.query(`
      INSERT INTO "${table}" AS r (minutes, at${groups}, ${quoted(measures)})
      SELECT ${grain}, date_bin('${grain} minutes', at, 'epoch') AS bucket${groups}, ${sums}
      FROM fact WHERE ${read} GROUP BY bucket${groups} ORDER BY bucket
      ON CONFLICT (${quoted(primary)}) DO UPDATE SET ${measures.map((name) => `"${name}" = r."${name}" + excluded."${name}"`).join()}`);
  }
  await db.query('DROP TABLE fact');
}

/** What belongs to no original: the activity log, notices, and the runs that the rolled-back release touched. */
async function addSurroundings(db: ClientBase): Promise<void> {
  await db.query(`
    INSERT INTO "Event" (stream, seq, type, at, hash, body)
    SELECT 'access:' || own, 1, kind, c.at, e.hash, replace(e.body::text, e.type, kind)::json
    FROM copy c, (SELECT * FROM "Event" WHERE type = 'person.created' ORDER BY id LIMIT 1) e,
      LATERAL (SELECT CASE WHEN i % 5000 = 0 THEN 'access.denied' WHEN i % 50 = 0 THEN 'person.signed_in' ELSE 'content.read' END) k(kind)
    WHERE i % 10 = 0;

    INSERT INTO "Notice" (id, "recipientId", kind, text, path, "createdAt", "readAt")
    SELECT (own || '00000000')::uuid, reviewer::uuid, 'opened', 'An approval waits for a reviewer.', '/queue?item=' || scattered, at, at
    FROM copy WHERE scattered IS NOT NULL AND at > now() - interval '30 days';

    CREATE TEMP TABLE touched AS SELECT * FROM "Run" r WHERE NOT EXISTS (SELECT FROM "CanaryCase" WHERE "caseId" = r."caseId")
      AND "createdAt" > (SELECT "createdAt" FROM "Rollback") - interval '3 days' AND "createdAt" < (SELECT "createdAt" FROM "Rollback")
      AND "useCaseKey" LIKE 'case-%';
    INSERT INTO "CanaryCase" ("caseId", "canaryId", "runId", "onCanary", marks, "costMicros", resolved)
    SELECT "caseId", (SELECT id FROM "Canary"), id, random() < 0.1, CASE status WHEN 'referred' THEN '{referrals}' ELSE '{}' END::text[], "spentMicros", true
    FROM touched;
    INSERT INTO "Effect" ("rollbackId", "callKey", "runId", "capabilityId", certain, "sentAt")
    SELECT (SELECT id FROM "Rollback"), c.key, r.id, k.id, true, c."sentAt"
    FROM touched r JOIN "Call" c ON c."runId" = r.id JOIN "Capability" k ON k.id = c."capabilityId" WHERE k.tier > 1
    ON CONFLICT DO NOTHING;
    DROP TABLE touched`);
}

/** An index is built faster at the end than row by row. */
async function withoutIndexes(db: ClientBase, table: string, write: () => Promise<void>): Promise<void> {
  const { rows } = await db.query<{ name: string; definition: string }>(
    `SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid) AS definition
     FROM pg_index WHERE indrelid = $1::regclass AND NOT indisprimary`,
    [`"${table}"`],
  );
  for (const { name } of rows) await db.query(`DROP INDEX ${name}`);
  await write();
  for (const { definition } of rows) await db.query(definition);
}

/** Adds a stretch of history. `first` is the long one, which the rest only keep up to date. */
export async function multiply(db: ClientBase, stretch: Stretch, first: boolean): Promise<void> {
  async function step(name: string, work: () => Promise<unknown>): Promise<void> {
    const started = Date.now();
    await work();
    if (first) console.error(`  ${name}: ${Math.round((Date.now() - started) / 1000)} s`);
  }
  // As a replica, the database skips foreign keys and triggers.
  await db.query(
    `SET session_replication_role = replica; SET work_mem = '128MB'; SET maintenance_work_mem = '256MB'; SET jit = off`,
  );
  await step('drawing', () => drawCopies(db, stretch));
  const writes: [string, () => Promise<void>][] = [
    ...TABLES.map(({ name, onlyWhole }): [string, () => Promise<void>] => [
      name,
      () => stamp(db, name, onlyWhole ? 'c.whole' : 'true'),
    ]),
    ...(await rollupTables(db)).map((name): [string, () => Promise<void>] => [
      name,
      () => addToRollup(db, name),
    ]),
  ];
  for (const [table, write] of writes)
    await step(table, first ? () => withoutIndexes(db, table, write) : write);
  await step('surroundings', () => addSurroundings(db));
  // All that the folds would make of the copies is there already.
  await db.query(`
    UPDATE "EventCursor" SET position = json_build_object('next', (SELECT max(id) + 1 FROM "Event"), 'gaps', '[]'::json);
    DROP TABLE copy; RESET session_replication_role; RESET work_mem; RESET maintenance_work_mem; RESET jit`);
}
