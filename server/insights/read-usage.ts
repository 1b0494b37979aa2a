import type { Caller } from '../access/caller';
import { groupBy } from '../domain/group-by';
import { can } from '../domain/roles';
import { Prisma } from '../platform/generated/client';
import type { Platform } from '../platform/platform';
import type { Span } from './buckets';
import { measuresOf, totalOf, type Figures, type Series } from './figures';
import { USAGE, rowsOf, sum, summed, type Restriction, type Usage } from './rollups';
import { seenAgents, seesTeam, type SeenAgent } from './scope';

// There are as many combinations of agent, team and workflow as there is use, so the database counts them
// and answers with a row for each agent.

type Seen = Restriction<(typeof USAGE.keys)[number]>;

/** The agents that exist for the caller, and what narrows the rollup to the use of them that they may know of. */
export async function seenUsage(caller: Caller): Promise<{ agents: Map<string, SeenAgent>; seen: Seen }> {
  const { platform, principal } = caller;
  const [visible, [{ ids }]] = await Promise.all([
    seenAgents(caller, {}),
    platform.db.$queryRaw<[{ ids: string[] | null }]>`SELECT json_agg(id) AS ids FROM "Agent"`,
  ]);
  const agents = new Map(visible.map((agent) => [agent.id, agent]));
  const { teamId } = ownTeams(caller);
  const own = visible.filter((agent) => seesTeam(principal, agent.teamId)).map(({ id }) => id);
  const hidden = (ids ?? []).filter((id) => !agents.has(id));
  return { agents, seen: { except: { agentId: hidden }, either: teamId && { teamId, agentId: own } } };
}

export interface AgentUse {
  usage: Usage;
  figures: Figures;
  previousCalls: number;
  /** The teams that had at least `reliance` successes from it. */
  relyingTeamIds: string[];
}

export interface Use {
  totals: Figures;
  previous: Figures;
  /** Every agent that was called, was a candidate or came close, in either span. */
  byAgent: Map<string, AgentUse>;
  teams: { teamId: string; calls: number; costMicros: number; agents: number }[];
}

/** A row is for one agent, for one team or workflow, or with neither for its whole span. */
interface Counted {
  span: number;
  agentId: string | null;
  count: number;
}

export async function readUsage(
  platform: Platform,
  seen: Seen,
  spans: [Span, Span],
  reliance: number,
): Promise<Use> {
  const [span, before] = spans;
  const [sums, pairs, earlierTeams, shapes] = await Promise.all([
    sum(platform, USAGE, { ...seen, spans, by: ['agentId'], measures: USAGE.measures }),
    rowsOf<Counted & Use['teams'][number] & { relying: string[] | null }>(
      platform,
      Prisma.sql`SELECT "agentId", "teamId", count(*), sum(calls) AS calls, sum("costMicros") AS "costMicros",
          array_agg("teamId") FILTER (WHERE successes >= ${reliance}::float8) AS relying
        FROM (${summed(USAGE, { ...seen, spans: [span], by: ['agentId', 'teamId'], measures: ['calls', 'successes', 'costMicros'] })}) pair
        WHERE calls > 0 GROUP BY GROUPING SETS ("agentId", "teamId")`,
    ),
    sum(platform, USAGE, { ...seen, spans: [before], by: ['teamId'], measures: ['calls'] }),
    rowsOf<Counted>(
      platform,
      Prisma.sql`SELECT span, "agentId", count(DISTINCT shape COLLATE "C")
        FROM (${summed(USAGE, { ...seen, spans, by: ['agentId', 'shape'], measures: ['calls'] })}) pair
        WHERE calls > 0 GROUP BY GROUPING SETS ((span, "agentId"), span)`,
    ),
  ]);
  const teamsOf = new Map(pairs.map((row) => [row.agentId, row]));
  const workflows = new Map(shapes.map((row) => [`${row.span} ${row.agentId}`, row.count]));
  const teams = pairs.flatMap(({ agentId, count, ...team }) => (agentId ? [] : { ...team, agents: count }));

  function whole(index: number, teamCount: number): Figures {
    const rows = sums.filter((row) => row.span === index);
    return {
      ...measuresOf(totalOf(rows)),
      agents: rows.filter(({ calls }) => calls > 0).length,
      teams: teamCount,
      workflows: workflows.get(`${index} null`) ?? 0,
    };
  }
  const unused = totalOf([]);
  const byAgent = [...groupBy(sums, (row) => row.agentId)].map(([id, rows]): [string, AgentUse] => {
    const usage = rows.find((row) => row.span === 0) ?? unused;
    const { count = 0, relying } = teamsOf.get(id) ?? {};
    const figures = {
      agents: Number(usage.calls > 0),
      teams: count,
      workflows: workflows.get(`0 ${id}`) ?? 0,
      ...measuresOf(usage),
    };
    const previousCalls = rows.find((row) => row.span === 1)?.calls ?? 0;
    return [id, { usage, figures, previousCalls, relyingTeamIds: relying ?? [] }];
  });
  return {
    totals: whole(0, teams.length),
    previous: whole(1, earlierTeams.filter(({ calls }) => calls > 0).length),
    byAgent: new Map(byAgent),
    teams,
  };
}

/** The use of these agents, period by period. */
export async function readSeries(
  platform: Platform,
  seen: Seen,
  agentIds: string[],
  spans: Span[],
): Promise<(agentId: string) => Series> {
  const cells = summed(USAGE, {
    ...seen,
    spans,
    by: USAGE.keys,
    measures: ['calls'],
    where: { agentId: agentIds },
  });
  const rows = await rowsOf<{ span: number; agentId: string } & Record<keyof Series, number>>(
    platform,
    Prisma.sql`SELECT span, "agentId", sum(calls) AS calls, count(DISTINCT shape COLLATE "C") AS workflows, count(DISTINCT "teamId") AS teams
      FROM (${cells}) cell WHERE calls > 0 GROUP BY span, "agentId"`,
  );
  const byAgent = groupBy(rows, ({ agentId }) => agentId);
  return (agentId) => {
    const points = spans.map((_, span) => byAgent.get(agentId)?.find((row) => row.span === span));
    const line = (measure: keyof Series): number[] => points.map((point) => point?.[measure] ?? 0);
    return { calls: line('calls'), workflows: line('workflows'), teams: line('teams') };
  };
}

/** Narrows a rollup of runs to the teams whose runs the caller may know of. */
export function ownTeams({ principal }: Caller): { teamId?: string[] } {
  return can(principal, 'runs.read_all')
    ? {}
    : { teamId: can(principal, 'runs.read_team') ? principal.teamIds : [] };
}
