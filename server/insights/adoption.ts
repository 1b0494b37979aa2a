import { demand, type Caller } from '../access/caller';
import { toUsd } from '../domain/money';
import { can } from '../domain/roles';
import type { Adoption } from './adoption-schema';
import type { Span } from './buckets';
import { byCalls, figuresOf, groupBy, totalOf } from './figures';
import { gatherFindings } from './gather-findings';
import { teamNames, workflowNames } from './names';
import { resolveRange, type RangeQuery } from './range';
import { ownTeams, readSeries, readUsage } from './read-usage';
import { HANDOFFS, RUNS, sum } from './rollups';
import { readAssumption, savingsOf } from './savings';
import type { SeenAgent } from './scope';

/** How many rows of each list are wanted. */
export type Limits = Record<'agents' | 'series' | 'workflows' | 'network' | 'findings', number>;
const ON_SCREEN: Limits = { agents: 100, series: 6, workflows: 10, network: 30, findings: 4 };

type RunRow = Record<(typeof RUNS.measures)[number], number> & { teamId: string; shape: string };

const total = (rows: RunRow[], measure: (typeof RUNS.measures)[number]): number =>
  rows.reduce((count, row) => count + row[measure], 0);

async function topWorkflows(
  caller: Caller,
  runs: RunRow[],
  before: RunRow[],
  limit: number,
): Promise<Adoption['workflows']> {
  const previous = groupBy(before, 'shape');
  const top = [
    ...groupBy(
      runs.filter((row) => row.shape !== ''),
      'shape',
    ),
  ]
    .map(([shape, rows]) => ({
      shape,
      runs: total(rows, 'runs'),
      previousRuns: total(previous.get(shape) ?? [], 'runs'),
      completed: total(rows, 'completed'),
      teams: rows.length,
      spentUsd: toUsd(total(rows, 'spentMicros')),
    }))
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
  const spans = [span, previousSpan];
  const [usage, allRuns, teamName, assumption] = await Promise.all([
    readUsage(caller, spans),
    sum(platform, RUNS, { spans, by: RUNS.keys, measures: RUNS.measures, where: ownTeams(caller) }),
    teamNames(platform),
    readAssumption(platform),
  ]);
  const [rows = [], previousRows = []] = usage.rows;
  const [runs, previousRuns] = [
    allRuns.filter((row) => row.span === 0),
    allRuns.filter((row) => row.span === 1),
  ];
  const [rowsOf, previousOf] = [groupBy(rows, 'agentId'), groupBy(previousRows, 'agentId')];

  const everyAgent = [...usage.agents.values()]
    .map((agent) => {
      const own = rowsOf.get(agent.id) ?? [];
      const { found, picked } = totalOf(own);
      return {
        ...agent,
        ...figuresOf(own),
        found,
        picked,
        teamName: teamName(agent.teamId),
        ...savingsOf(own, agent.teamId, elapsedDays, assumption),
        previousCalls: totalOf(previousOf.get(agent.id) ?? []).calls,
      };
    })
    .filter(({ calls, found, previousCalls }) => calls + found + previousCalls > 0)
    .sort(byCalls);
  const agents = everyAgent.slice(0, limits.agents);
  const charted = agents.filter(({ calls }) => calls > 0).slice(0, limits.series);

  const [seriesOf, workflows, edges, findings] = await Promise.all([
    readSeries(caller, charted, periodSpans),
    topWorkflows(caller, runs, previousRuns, limits.workflows),
    network(caller, span, usage.agents, limits.network),
    gatherFindings(caller, { span, rows, agents: usage.agents, unserved: runs, teamName }, limits.findings),
  ]);
  return {
    range,
    scope: can(principal, 'runs.read_all') ? 'organisation' : 'teams',
    totals: { ...figuresOf(rows), runs: total(runs, 'runs'), unserved: total(runs, 'unserved') },
    previous: {
      ...figuresOf(previousRows),
      runs: total(previousRuns, 'runs'),
      unserved: total(previousRuns, 'unserved'),
    },
    agents,
    series: charted.map((agent) => ({ id: agent.id, name: agent.name, ...seriesOf(agent) })),
    teams: [...groupBy(rows, 'teamId')]
      .map(([id, own]) => ({ id, name: teamName(id), ...figuresOf(own) }))
      .filter(({ calls }) => calls > 0)
      .sort(byCalls),
    matrix: agents.flatMap(({ id: agentId }) =>
      [...groupBy(rowsOf.get(agentId) ?? [], 'teamId')].flatMap(([teamId, own]) => {
        const { calls, costMicros } = totalOf(own);
        return calls > 0 ? [{ teamId, agentId, calls, costUsd: toUsd(costMicros) }] : [];
      }),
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
