import { demand, type Caller } from '../access/caller';
import { groupBy } from '../domain/group-by';
import { toUsd } from '../domain/money';
import { can } from '../domain/roles';
import { Prisma } from '../platform/generated/client';
import type { Adoption } from './adoption-schema';
import type { Span } from './buckets';
import { byCalls } from './figures';
import { gatherFindings } from './gather-findings';
import { teamNames, workflowNames } from './names';
import { resolveRange, type RangeQuery } from './range';
import { ownTeams, readSeries, readUsage, seenUsage } from './read-usage';
import { HANDOFFS, RUNS, USAGE, rowsOf, sum, summed } from './rollups';
import { readAssumption, relianceOver, savingsOf } from './savings';
import type { SeenAgent } from './scope';

/** How many rows of each list are wanted. */
export type Limits = Record<'agents' | 'series' | 'matrix' | 'workflows' | 'network' | 'findings', number>;
const ON_SCREEN: Limits = { agents: 100, series: 6, matrix: 20, workflows: 10, network: 30, findings: 4 };

type RunRow = Record<(typeof RUNS.measures)[number] | 'span' | 'teams', number> & {
  /** A row is for one workflow or for one team. */
  shape: string | null;
  teamId: string | null;
};

function readRuns(caller: Caller, spans: Span[]): Promise<RunRow[]> {
  const cells = summed(RUNS, { spans, by: RUNS.keys, measures: RUNS.measures, where: ownTeams(caller) });
  return rowsOf(
    caller.platform,
    Prisma.sql`SELECT span, shape, "teamId", count(*) AS teams, sum(runs) AS runs, sum(completed) AS completed,
        sum(unserved) AS unserved, sum("spentMicros") AS "spentMicros"
      FROM (${cells}) cell GROUP BY GROUPING SETS ((span, shape), (span, "teamId"))`,
  );
}

async function topWorkflows(caller: Caller, rows: RunRow[], limit: number): Promise<Adoption['workflows']> {
  const previous = new Map(rows.filter(({ span }) => span === 1).map(({ shape, runs }) => [shape, runs]));
  const top = rows
    .flatMap(({ span, shape, runs, completed, teams, spentMicros }) =>
      span === 0 && shape
        ? {
            shape,
            runs,
            previousRuns: previous.get(shape) ?? 0,
            completed,
            teams,
            spentUsd: toUsd(spentMicros),
          }
        : [],
    )
    .sort((a, b) => b.runs - a.runs || a.shape.localeCompare(b.shape))
    .slice(0, limit);
  const nameOf = await workflowNames(
    caller,
    top.map(({ shape }) => shape),
  );
  return top.map((workflow) => ({ ...workflow, name: nameOf(workflow.shape) }));
}

async function network(
  caller: Caller,
  span: Span,
  agents: Map<string, SeenAgent>,
  limit: number,
): Promise<Adoption['network']> {
  const rows = await sum(caller.platform, HANDOFFS, {
    spans: [span],
    by: ['fromAgentId', 'toAgentId'],
    measures: HANDOFFS.measures,
    where: ownTeams(caller),
  });
  return rows
    .flatMap(({ fromAgentId, toAgentId, handoffs }) => {
      const [from, to] = [agents.get(fromAgentId), agents.get(toAgentId)];
      return from && to
        ? [{ from: { id: from.id, name: from.name }, to: { id: to.id, name: to.name }, handoffs }]
        : [];
    })
    .sort(
      (a, b) =>
        b.handoffs - a.handoffs ||
        a.from.name.localeCompare(b.from.name) ||
        a.to.name.localeCompare(b.to.name),
    )
    .slice(0, limit);
}

/** Everything on the Adoption screen, from rollups alone. */
export async function readAdoption(caller: Caller, query: RangeQuery, limits = ON_SCREEN): Promise<Adoption> {
  demand(caller, 'adoption.read');
  const { platform, principal } = caller;
  const { range, span, previousSpan, periodSpans, elapsedDays } = resolveRange(query, Date.now());
  const [{ agents: visible, seen }, teamName, assumption] = await Promise.all([
    seenUsage(caller),
    teamNames(platform),
    readAssumption(platform),
  ]);
  const [use, runs, edges] = await Promise.all([
    readUsage(platform, seen, [span, previousSpan], relianceOver(elapsedDays, assumption)),
    readRuns(caller, [span, previousSpan]),
    network(caller, span, visible, limits.network),
  ]);
  const teamRuns = (index: number): (RunRow & { teamId: string })[] =>
    runs.filter((row): row is RunRow & { teamId: string } => row.teamId !== null && row.span === index);
  const runTotals = (index: number): { runs: number; unserved: number } => ({
    runs: teamRuns(index).reduce((all, row) => all + row.runs, 0),
    unserved: teamRuns(index).reduce((all, row) => all + row.unserved, 0),
  });

  const everyAgent = [...use.byAgent]
    .flatMap(
      ([
        id,
        {
          usage: { found, picked },
          figures,
          previousCalls,
          relyingTeamIds,
        },
      ]) => {
        const agent = visible.get(id);
        if (!agent || figures.calls + found + previousCalls === 0) return [];
        const { name, teamId } = agent;
        const savings = savingsOf(relyingTeamIds, teamId, elapsedDays, assumption);
        return {
          id,
          name,
          teamId,
          teamName: teamName(teamId),
          found,
          picked,
          previousCalls,
          ...figures,
          ...savings,
        };
      },
    )
    .sort(byCalls);
  const agents = everyAgent.slice(0, limits.agents);
  const called = agents.filter(({ calls }) => calls > 0);
  const idsOf = (limit: number): string[] => called.slice(0, limit).map(({ id }) => id);

  const [seriesOf, cells, workflows, findings] = await Promise.all([
    readSeries(platform, seen, idsOf(limits.series), periodSpans),
    sum(platform, USAGE, {
      ...seen,
      spans: [span],
      by: ['agentId', 'teamId'],
      measures: ['calls', 'costMicros'],
      where: { agentId: idsOf(limits.matrix) },
    }),
    topWorkflows(caller, runs, limits.workflows),
    gatherFindings(
      caller,
      { span, byAgent: use.byAgent, agents: visible, unserved: teamRuns(0), teamName },
      limits.findings,
    ),
  ]);
  const cellsOf = groupBy(cells, ({ agentId }) => agentId);

  return {
    range,
    scope: can(principal, 'runs.read_all') ? 'organisation' : 'teams',
    totals: { ...use.totals, ...runTotals(0) },
    previous: { ...use.previous, ...runTotals(1) },
    agents,
    series: called.slice(0, limits.series).map(({ id, name }) => ({ id, name, ...seriesOf(id) })),
    teams: use.teams
      .map(({ teamId: id, calls, costMicros, agents }) => ({
        id,
        name: teamName(id),
        calls,
        costUsd: toUsd(costMicros),
        agents,
      }))
      .sort(byCalls),
    matrix: called
      .flatMap(({ id }) => cellsOf.get(id) ?? [])
      .flatMap(({ teamId, agentId, calls, costMicros }) =>
        calls > 0 ? { teamId, agentId, calls, costUsd: toUsd(costMicros) } : [],
      ),
    workflows,
    network: edges,
    findings,
    savings: {
      assumption,
      days: elapsedDays,
      reuses: everyAgent.reduce((count, agent) => count + agent.reuses, 0),
      usd: Math.round(everyAgent.reduce((usd, agent) => usd + agent.savingsUsd, 0) * 100) / 100,
    },
  };
}
