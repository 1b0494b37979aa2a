import { byAgent, byTag, type Way } from '../access/select-runs';
import { Refusal } from '../domain/errors';
import type { Filter } from '../domain/evidence/filter';
import type { Principal } from '../domain/principal';
import { sourceTag } from '../domain/result';
import type { Db } from '../platform/database';
import { Prisma } from '../platform/generated/client';
import { reviewerTag, tierTag } from './index-runs';
import { retiredBy } from './retention/retire';

const { sql } = Prisma;

export interface Bounds {
  from: string | null;
  to: string | null;
  /** Null for every team. */
  teamIds: string[] | null;
}

/** The period and teams that were asked for, cut down to what a limited auditor may see. */
export function boundsOf({ auditScope }: Principal, asked: Pick<Filter, 'from' | 'to' | 'teamId'>): Bounds {
  const sorted = (...instants: (string | null | undefined)[]): string[] =>
    instants.flatMap((instant) => (instant ? new Date(instant).toISOString() : [])).sort();
  const allowed = auditScope?.teamIds.length ? auditScope.teamIds : null;
  const teamId = asked.teamId?.toLowerCase();
  return {
    from: sorted(asked.from, auditScope?.from).at(-1) ?? null,
    to: sorted(asked.to, auditScope?.to).at(0) ?? null,
    teamIds: teamId ? [teamId].filter((id) => allowed?.includes(id) ?? true) : allowed,
  };
}

/** The runs, as `r`, that lie within bounds. */
export function within({ from, to, teamIds }: Bounds): Prisma.Sql {
  return sql`r."createdAt" >= ${from ?? '-infinity'}::text::timestamptz AND r."createdAt" < ${to ?? 'infinity'}::text::timestamptz
    ${teamIds ? sql`AND r."teamId" = ANY(${teamIds}::uuid[])` : Prisma.empty}`;
}

const tagged = (tag: string): Prisma.Sql =>
  sql`EXISTS (SELECT FROM "RunTag" WHERE "runId" = r.id AND tag = ${tag})`;

const called = (condition: Prisma.Sql): Prisma.Sql =>
  sql`(EXISTS (SELECT FROM "Call" c WHERE c."runId" = r.id
      AND c."capabilityId" IN (SELECT id FROM "Capability" WHERE ${condition}))
    OR r.id IN (SELECT "runId" FROM "RunTag" WHERE tag IN (SELECT 'tool:' || id FROM "Capability" WHERE ${condition})))`;

const CONDITIONS = {
  useCase: (key) => sql`r."useCaseKey" = ${key}`,
  principalId: (id) => sql`r."principalId" = ${id}::uuid`,
  caseId: (id) => sql`r."caseId" = ${id}::uuid`,
  status: (status) => sql`r.status = ${status}`,
  agentId: (id) => called(sql`"agentId" = ${id}::uuid`),
  versionId: (id) => called(sql`"versionId" = ${id}::uuid`),
  capability: (key) => called(sql`key = ${key}`),
  source: (id) => tagged(sourceTag(id)),
  reviewerId: (id) => tagged(reviewerTag(id)),
  tier: (tier) =>
    Prisma.join(
      [2, 3]
        .filter((level) => level >= Number(tier))
        .map((level) =>
          level === Number(tier) ? tagged(tierTag(level)) : sql`NOT ${tagged(tierTag(level))}`,
        ),
      ' AND ',
    ),
} satisfies { [Name in keyof Filter]?: (value: string) => Prisma.Sql };

/** Whether a filter asks for nothing but a period and a team, which is all that the log can vouch for. */
export const isPeriod = (filter: Filter): boolean =>
  !filter.sample && Object.keys(CONDITIONS).every((name) => filter[name as keyof Filter] === undefined);

/**
 * The one definition of a population. `without` holds runs to leave out before any sample is drawn. A bundle
 * gives its `logSize`, as it can account for a retired run only once the retirement is sealed.
 */
export function matching(
  principal: Principal,
  filter: Filter,
  without: string[] = [],
  logSize?: number,
): Prisma.Sql {
  const kept = sql`(r."retiredAt" IS NULL ${logSize === undefined ? Prisma.empty : sql`OR NOT ${retiredBy(logSize)}`})`;
  const conditions = Object.entries(CONDITIONS).flatMap(([name, condition]) => {
    const value = filter[name as keyof typeof CONDITIONS];
    return value === undefined ? [] : condition(value);
  });
  const all = Prisma.join(
    [within(boundsOf(principal, filter)), kept, ...conditions, sql`r.id <> ALL(${without}::uuid[])`],
    ' AND ',
  );
  if (!filter.sample) return all;
  if (!filter.seed) throw new Refusal('invalid', 'A sample needs a seed, so that it can be drawn again.');
  // Anyone with the list of runs can repeat this draw.
  return sql`r.id IN (SELECT id FROM "Run" r WHERE ${all}
    ORDER BY sha256(convert_to(${filter.seed} || ':' || id::text, 'UTF8')) LIMIT ${filter.sample})`;
}

/** The indexes that reach a population's runs in order, where the planner would pass through all the others. */
export async function waysTo(db: Db, filter: Filter): Promise<Way[] | undefined> {
  const { agentId, versionId, capability: key, source, reviewerId, tier } = filter;
  if (filter.sample ?? filter.principalId ?? filter.caseId) return undefined;
  if (agentId ?? versionId ?? key) {
    const called = await db.capability.findMany({
      where: { agentId, versionId, key },
      select: { id: true, agentId: true, kind: true },
    });
    // With two of these, each may name a different call of one run.
    if ([agentId, versionId, key].filter(Boolean).length === 1 && called.length > 0) {
      return [
        ...[...new Set(called.map((one) => one.agentId))].map(byAgent),
        ...called.flatMap(({ id, kind }) => (kind === 'tool' ? byTag(`tool:${id}`) : [])),
      ];
    }
  }
  // A team's own index is the shorter way, and the planner knows how common each tag is.
  if (filter.teamId) return undefined;
  if (reviewerId) return [byTag(reviewerTag(reviewerId))];
  if (source !== undefined) return [byTag(sourceTag(source))];
  return tier && tier !== '1' ? [byTag(tierTag(Number(tier)))] : undefined;
}

export async function countRuns(
  db: Db,
  where: Prisma.Sql,
  limit: number,
): Promise<{ runs: number; events: number }> {
  const [counts] = await db.$queryRaw<[{ runs: number; events: number }]>`
    SELECT count(*)::int AS runs, coalesce(sum("headSeq"), 0)::float8 AS events
    FROM (SELECT r."headSeq" FROM "Run" r WHERE ${where} LIMIT ${limit}) matched`;
  return counts;
}
