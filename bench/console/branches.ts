import type { ClientBase } from 'pg';
import { wordOf } from '../knowledge/corpus';
import { seededRandom } from '../support/random';
import { TEAMS } from './company';
import { branched, hole, readRows, savePatterns, stamp, type Row } from './pattern';

export const AGENTS = 1000;

const ONE = ', (SELECT 0 AS n) o';
const OF_AGENTS = `IN (SELECT id FROM "Agent" WHERE kind = 'agent')`;

/** Each table, which of its rows are copied, and what a copy has in place of the original's. */
const TABLES: [string, string, ((row: Row) => Row)?][] = [
  ['Agent', `t.id ${OF_AGENTS}`, ({ name }) => ({ name: `${name} ${hole('branch')}`, teamId: hole('team') })],
  // Nothing refreshes or probes a copy, as all of them would be asking the one example host.
  ['AgentVersion', `t."agentId" ${OF_AGENTS}`, () => ({ cardUrl: null })],
  [
    'Instance',
    `t."versionId" IN (SELECT id FROM "AgentVersion" WHERE "agentId" ${OF_AGENTS})`,
    () => ({ serverless: 'true' }),
  ],
  [
    'Capability',
    `t."agentId" ${OF_AGENTS}`,
    ({ key }) => ({ key: `${key}-${hole('branch')}`, examples: '{}', tags: '{}' }),
  ],
  ['Reputation', `t."capabilityId" IN (SELECT id FROM "Capability" WHERE "agentId" ${OF_AGENTS})`],
  ['PlanShape', 'true'],
];

/** The ids that each branch has its own form of, with their patterns. */
export async function branchHoles(db: ClientBase): Promise<Map<string, string>> {
  const { rows } = await db.query<{ id: string }>(`
    SELECT unnest(ARRAY[c.id, c.family, c."agentId", c."versionId", i.id])::text AS id
    FROM "Capability" c LEFT JOIN "Instance" i USING ("versionId") WHERE c."agentId" ${OF_AGENTS}
    UNION SELECT shape FROM "PlanShape"`);
  return new Map(rows.flatMap(({ id }) => (id ? [[id, branched(id)]] : [])));
}

/** A description keeps its first words, so that a search finds many, and is otherwise its own. */
async function describeAnew(db: ClientBase): Promise<void> {
  const random = seededRandom(1);
  const { rows } = await db.query<{ id: string; description: string }>(
    `SELECT id, description FROM "Capability" WHERE key ~ '-0[0-9]{3}$' ORDER BY key, name`,
  );
  for (const row of rows) {
    const own = Array.from({ length: 14 }, () => wordOf(Math.floor(20_000 ** random())));
    row.description = [...row.description.split(' ').slice(0, 4), ...own].join(' ');
  }
  await db.query(
    `UPDATE "Capability" c SET description = n.description
     FROM json_to_recordset($1) AS n(id uuid, description text) WHERE c.id = n.id`,
    [JSON.stringify(rows)],
  );
}

/** Copies all of the example company's agents for one branch after another, until there are enough. */
export async function addBranches(db: ClientBase, holes: Map<string, string>): Promise<void> {
  await db.query(`
    CREATE TABLE bench.branch AS
    SELECT generate_series(0, (${AGENTS} - 1) / count(*)::int - 1) AS n FROM "Agent" WHERE kind = 'agent'`);
  for (const [table, where, adjust] of TABLES)
    await savePatterns(db, table, await readRows(db, table, `${ONE} WHERE ${where}`), holes, adjust);
  // The last branch is the smallest team's, so that its lead has agents.
  await db.query(`
    CREATE TEMP TABLE copy AS
    SELECT 0 AS original, interval '-2 years' AS shift, lpad(b.n::text, 4, '0') AS branch, t.id AS team,
      '' AS own, '' AS scattered, '' AS requester, '' AS reviewer, '' AS "useCase", '' AS queue
    FROM bench.branch b JOIN bench.team t
      ON t.n = CASE WHEN b.n = (SELECT max(n) FROM bench.branch) THEN ${TEAMS - 1} ELSE b.n % ${TEAMS} END`);

  for (const [table] of TABLES) await stamp(db, table);
  await describeAnew(db);
  await db.query('DROP TABLE copy; SET CONSTRAINTS ALL IMMEDIATE');
}
