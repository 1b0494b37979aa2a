import type { ClientBase } from 'pg';
import { addBranches, branchHoles } from './branches';
import { SLOT_MINUTES } from './company';
import { hole, readRows, renewed, savePatterns, type Row } from './pattern';

const SLOT = `interval '${SLOT_MINUTES} minutes'`;
const OF_RUN = 'JOIN bench.original o ON o.id = t."runId"';
const OF_REVIEW = 'JOIN "Review" w ON w.id = t."reviewId" JOIN bench.original o ON o."caseId" = w."caseId"';
const OF_CASE = 'JOIN bench.original o ON o."caseId" = t."caseId"';

interface Table {
  name: string;
  from: string;
  /** Columns whose values each copy has its own form of, wherever else they stand. */
  ids?: string[];
  /** Only some copies have these rows. */
  onlyWhole?: boolean;
  adjust?: (pattern: Row, row: Row) => Row;
}

/** A payload is encrypted under its id, so a copy's is ballast, and readers are sent to the original's. */
const ballast = (column: string) => (pattern: Row) => ({ [column]: renewed(pattern[column] ?? '') });
const ownResources = ({ resources }: Row): Row => ({
  resources: resources?.replace(/[\w-]+/g, (digest) => renewed(digest)) ?? null,
});

export const TABLES: Table[] = [
  { name: 'Case', from: 'JOIN bench.original o ON o."caseId" = t.id', ids: ['id'] },
  {
    name: 'Run',
    from: 'JOIN bench.original o ON o.id = t.id',
    ids: ['id'],
    adjust: () => ({ idempotencyKey: null, origin: 'request', clockOffsetMs: '0' }),
  },
  { name: 'Call', from: OF_RUN, ids: ['key'] },
  { name: 'Wait', from: OF_RUN, ids: ['id'] },
  { name: 'RunTag', from: OF_RUN },
  { name: 'Expiry', from: OF_RUN },
  { name: 'ResolvedCase', from: OF_RUN },
  { name: 'Citation', from: OF_RUN },
  { name: 'Review', from: OF_CASE, ids: ['id'], adjust: ownResources },
  { name: 'Vote', from: OF_REVIEW, ids: ['id'] },
  { name: 'Seed', from: OF_REVIEW },
  { name: 'FeedbackCase', from: OF_REVIEW, ids: ['id'], adjust: ballast('payloadId') },
  {
    name: 'UnreviewedAction',
    from: OF_CASE,
    adjust: (pattern) => ({ ...ballast('payloadId')(pattern), ...ownResources(pattern) }),
  },
  { name: 'Payload', from: OF_CASE, onlyWhole: true, adjust: ballast('id') },
  {
    name: 'Event',
    from: `JOIN bench.original o ON t.stream IN (SELECT 'run:' || o.id UNION SELECT 'review:' || id FROM "Review" WHERE "caseId" = o."caseId") ORDER BY t.id`,
    onlyWhole: true,
  },
];

export async function rollupTables(db: ClientBase): Promise<string[]> {
  const { rows } = await db.query<{ name: string }>(
    `SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public' AND tablename LIKE '%Rollup' ORDER BY 1`,
  );
  return rows.map(({ name }) => name);
}

async function peopleHoles(db: ClientBase): Promise<[string, string][]> {
  const { rows } = await db.query<{ id: string; is: Parameters<typeof hole>[0] }>(`
    SELECT r."teamId"::text AS id, 'team' AS is FROM "Run" r JOIN bench.original USING (id)
    UNION SELECT r."principalId"::text, 'requester' FROM "Run" r JOIN bench.original USING (id)
    UNION SELECT r."useCaseKey", 'useCase' FROM "Run" r JOIN bench.original USING (id)
    UNION SELECT "personId"::text, 'reviewer' FROM "Vote"`);
  return rows.map(({ id, is }) => [id, hole(is)]);
}

/** Turns the runs that were driven, and all that the product derived from them, into patterns. */
export async function makePatterns(db: ClientBase): Promise<void> {
  await db.query(`
    CREATE SCHEMA bench;
    CREATE TABLE bench.original AS
    SELECT row_number() OVER (ORDER BY "createdAt")::int AS n, id, "caseId", "createdAt",
      date_bin(${SLOT}, "createdAt", 'epoch') AS slot,
      EXISTS (SELECT FROM "Review" WHERE "caseId" = r."caseId") AS reviewed,
      EXISTS (SELECT FROM "RunTag" WHERE "runId" = r.id AND tag = 'tier:3') AS acted
    FROM "Run" r WHERE "idempotencyKey" LIKE 'original-%' AND "endedAt" IS NOT NULL
      AND NOT EXISTS (SELECT FROM "Review" WHERE "caseId" = r."caseId" AND "closedAt" IS NULL);
    CREATE TABLE bench.team AS
    SELECT substr(t.name, 6)::int AS n, t.id,
      array_agg(p.id ORDER BY p.name) FILTER (WHERE p.name NOT LIKE 'reviewer%') AS requesters,
      array_agg(p.id ORDER BY p.name) FILTER (WHERE p.name NOT LIKE 'requester%') AS reviewers
    FROM "Team" t JOIN "Principal" p ON p."teamId" = t.id WHERE t.name ~ '^Team [0-9]+$' GROUP BY t.id`);

  const ofBranches = await branchHoles(db);
  const rollups = (await rollupTables(db)).map((name): Table => ({
    name,
    from: `JOIN bench.original o ON t.minutes = ${SLOT_MINUTES} AND t.at = o.slot`,
  }));
  const holes = new Map([...ofBranches, ...(await peopleHoles(db))]);
  const read = [];
  for (const table of [...TABLES, ...rollups]) {
    const rows = await readRows(db, table.name, table.from);
    for (const id of rows.flatMap((row) => table.ids?.map((column) => row[column] ?? '') ?? []))
      holes.set(id, renewed(id, table.name === 'Review' ? 'scattered' : 'own'));
    read.push({ ...table, rows });
  }
  for (const { name, rows, adjust } of read) {
    await savePatterns(db, name, rows, holes, (pattern, row) => ({
      ...(row.queueKey && { queueKey: hole('queue') }),
      ...adjust?.(pattern, row),
    }));
  }
  await addBranches(db, ofBranches);
}
