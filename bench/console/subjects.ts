import type { Platform } from '../../server/platform/platform';
import { MEMBER, TEAMS } from './company';

const MEMBERS_TEAM = `(SELECT id FROM bench.team WHERE n = ${TEAMS - 1})`;
/** The skill that the originals called most, in one branch. */
const busiestOf = (column: string, branch: string): string => `
  SELECT ${column} FROM "Capability" WHERE id = (
    SELECT format("capabilityId", '', '', lpad((${branch})::text, 4, '0'))::uuid FROM bench."Call"
    WHERE "capabilityId" LIKE '%$s' GROUP BY "capabilityId" ORDER BY count(*) DESC, 1 LIMIT 1)`;
const LAST_BRANCH = 'SELECT max(n) FROM bench.branch';
const commonShape = (branch: string): string => `
  SELECT format(shape, '', '', lpad((${branch})::text, 4, '0')) FROM bench."Run" WHERE shape IS NOT NULL
  GROUP BY shape ORDER BY count(*) DESC, 1 LIMIT 1`;
const sourceBy = (order: string): string =>
  `SELECT key FROM bench."RunTag" JOIN "Document" ON tag = 'source:' || to_json(key) GROUP BY key ORDER BY count(*) ${order}, 1 LIMIT 1`;
const reviewedRun = (column: string): string => `
  SELECT ${column} FROM "Run" r WHERE "teamId" = ${MEMBERS_TEAM} AND status = 'completed'
  AND EXISTS (SELECT FROM "Review" WHERE "runId" = r.id) ORDER BY "createdAt" DESC LIMIT 1`;

/** What the calls are about. "Busy" matches many runs, "middling" some and "quiet" few. */
const QUERIES = {
  busyTeam: 'SELECT id FROM bench.team WHERE n = 0',
  quietTeam: `SELECT ${MEMBERS_TEAM}`,
  busyRequester: 'SELECT requesters[1] FROM bench.team WHERE n = 0',
  member: `SELECT id FROM "Principal" WHERE email = '${MEMBER.email}'`,
  busyReviewer: 'SELECT reviewers[1] FROM bench.team WHERE n = 0',
  busyAgent: busiestOf('"agentId"', '0'),
  middlingAgent: busiestOf('"agentId"', '12'),
  quietAgent: busiestOf('"agentId"', LAST_BRANCH),
  busyVersion: busiestOf('"versionId"', '0'),
  busySkill: busiestOf('key', '0'),
  quietSkill: busiestOf('key', LAST_BRANCH),
  quietCapability: busiestOf('id', LAST_BRANCH),
  busyShape: commonShape('0'),
  quietShape: commonShape(LAST_BRANCH),
  busySource: sourceBy('DESC'),
  quietSource: sourceBy('ASC'),
  run: reviewedRun('id'),
  case: reviewedRun('"caseId"'),
  /** An original, which unlike a copy is in the sealed log. */
  sealedRun: 'SELECT id FROM bench.original WHERE acted ORDER BY n DESC LIMIT 1',
  review: `SELECT id FROM "Review" WHERE "closedAt" IS NULL ORDER BY "teamId" = ${MEMBERS_TEAM} DESC, "dueAt" DESC LIMIT 1`,
  workflow: `SELECT key FROM "Configuration" WHERE kind = 'workflow' ORDER BY key LIMIT 1`,
  tool: 'SELECT id FROM "Tool" ORDER BY key LIMIT 1',
  template: 'SELECT id FROM "PlanTemplate" ORDER BY uses DESC LIMIT 1',
  canary: 'SELECT id FROM "Canary"',
  rollback: 'SELECT id FROM "Rollback"',
  release: 'SELECT max(id) FROM "Release"',
  export: 'SELECT id FROM "EvidenceExport" ORDER BY "createdAt" LIMIT 1',
  webhook: 'SELECT id FROM "Webhook" LIMIT 1',
  cardUrl: 'SELECT "cardUrl" FROM "AgentVersion" WHERE "cardUrl" IS NOT NULL ORDER BY id LIMIT 1',
};

export type Subjects = Record<keyof typeof QUERIES, string>;

export async function findSubjects({ pool }: Platform): Promise<Subjects> {
  const columns = Object.entries(QUERIES).map(([name, query]) => `(${query})::text AS "${name}"`);
  const { rows } = await pool.query(`SELECT ${columns.join()}`);
  return rows[0] as Subjects;
}
