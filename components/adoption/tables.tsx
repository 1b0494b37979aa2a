import type { ReactNode } from 'react';
import { formatCount } from '@/components/ui/format';
import { Table, type Column } from '@/components/ui/table';
import type { Adoption } from '@/server/insights/adoption-schema';
import { AgentLink, RunsLink, Trend, costText, estimateText, latencyText, rateText } from './figures';
import { runsHref } from './range';

export function AgentTable({ agents, range }: Adoption): ReactNode {
  return (
    <Table
      label="Agents"
      rows={agents}
      rowKey={({ id }) => id}
      columns={[
        {
          header: 'Agent',
          className: 'min-w-44 max-w-80',
          cell: (agent) => (
            <>
              <AgentLink {...agent} /> <span className="ml-1 text-xs text-muted">{agent.teamName}</span>
            </>
          ),
        },
        {
          header: 'Calls',
          numeric: true,
          cell: ({ id, calls }) => (
            <RunsLink href={runsHref(range, { agentId: id })}>{formatCount(calls)}</RunsLink>
          ),
        },
        {
          header: 'Trend',
          numeric: true,
          cell: (agent) => <Trend now={agent.calls} before={agent.previousCalls} />,
        },
        { header: 'Workflows', numeric: true, cell: (agent) => formatCount(agent.workflows) },
        { header: 'Teams', numeric: true, cell: (agent) => formatCount(agent.teams) },
        { header: 'Success', numeric: true, cell: (agent) => rateText(agent.successRate) },
        {
          header: 'Latency',
          numeric: true,
          className: 'print:hidden',
          cell: (agent) => latencyText(agent.meanLatencyMs),
        },
        { header: 'Cost', numeric: true, cell: (agent) => costText(agent.costUsd) },
        {
          header: 'Est. savings',
          numeric: true,
          cell: (agent) => (agent.reuses > 0 ? estimateText(agent.savingsUsd) : '–'),
        },
      ]}
    />
  );
}

export function WorkflowTable({ workflows, range }: Adoption): ReactNode {
  return (
    <Table
      label="Workflows"
      rows={workflows}
      rowKey={({ shape }) => shape}
      empty={<p className="p-4 text-muted">No planned run of your teams ended in this period.</p>}
      columns={[
        { header: 'Workflow', className: 'min-w-64 wrap-anywhere', cell: ({ name }) => name },
        {
          header: 'Runs',
          numeric: true,
          cell: ({ shape, runs }) => (
            <RunsLink href={runsHref(range, { shape })}>{formatCount(runs)}</RunsLink>
          ),
        },
        { header: 'Trend', numeric: true, cell: (row) => <Trend now={row.runs} before={row.previousRuns} /> },
        { header: 'Teams', numeric: true, cell: (row) => formatCount(row.teams) },
        { header: 'Completed', numeric: true, cell: (row) => rateText(row.completed / row.runs) },
        { header: 'Cost per run', numeric: true, cell: (row) => costText(row.spentUsd / row.runs) },
      ]}
    />
  );
}

const MATRIX_AGENTS = 20;
const MATRIX_TEAMS = 12;

export function Matrix({ agents, teams, matrix, range }: Adoption): ReactNode {
  const calls = new Map(matrix.map((cell) => [`${cell.agentId} ${cell.teamId}`, cell.calls]));
  const most = Math.max(...calls.values());
  const used = agents.filter((agent) => agent.calls > 0);
  const teamColumn = (team: Adoption['teams'][number]): Column<Adoption['agents'][number]> => ({
    header: team.name,
    numeric: true,
    className: 'px-1! py-1!',
    cell(agent) {
      const count = calls.get(`${agent.id} ${team.id}`);
      if (!count) return <span className="px-2 text-muted">–</span>;
      const strength = Math.round(6 + 26 * Math.sqrt(count / most));
      return (
        <span
          className="block rounded px-2 [print-color-adjust:exact] [&_a]:text-ink"
          style={{ background: `color-mix(in srgb, var(--color-chart-1) ${strength}%, transparent)` }}
        >
          <RunsLink href={runsHref(range, { agentId: agent.id, teamId: team.id })}>
            {formatCount(count)}
          </RunsLink>
        </span>
      );
    },
  });
  return (
    <>
      <Table
        label="Calls by team and agent"
        className="pr-3"
        rows={used.slice(0, MATRIX_AGENTS)}
        rowKey={({ id }) => id}
        columns={[
          { header: 'Agent', className: 'w-64 min-w-44 py-1!', cell: (agent) => <AgentLink {...agent} /> },
          ...teams.slice(0, MATRIX_TEAMS).map(teamColumn),
        ]}
      />
      {(used.length > MATRIX_AGENTS || teams.length > MATRIX_TEAMS) && (
        <p className="border-t px-4 py-2 text-xs text-muted">
          These are the busiest agents and teams. The CSV has them all.
        </p>
      )}
    </>
  );
}
