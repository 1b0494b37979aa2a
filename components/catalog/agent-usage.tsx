'use client';

import { MeasurePicker } from '@/components/adoption/measure';
import { onDemand } from '@/components/ui/on-demand';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { CsvButton, RunsLink, Trend, costText, latencyText, rateText } from '@/components/adoption/figures';
import { FOLLOWING, runsHref, useRange } from '@/components/adoption/range';
import { RangePicker } from '@/components/adoption/range-picker';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Callout } from '@/components/ui/callout';
import { Card, Stat } from '@/components/ui/card';
import { countOf, formatCount } from '@/components/ui/format';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import type { AgentUsage as Usage } from '@/server/insights/agent-usage';

const UsageChart = onDemand(
  async () => (await import('@/components/adoption/usage-chart')).UsageChart,
  'h-71',
);

function Figures({
  agentId,
  range,
  totals,
  previous,
  series,
  byTeam,
  workflows,
}: Usage & { agentId: string }): ReactNode {
  const mayExport = useCan('adoption.read');
  const href = (filter = {}): string => runsHref(range, { agentId, ...filter });
  return (
    <>
      <div className="grid grid-cols-2 gap-3 lg:grid-cols-4">
        <Stat
          label="Calls"
          href={href()}
          value={formatCount(totals.calls)}
          note={
            previous.calls > 0 ? (
              <Trend now={totals.calls} before={previous.calls} />
            ) : (
              'None in the period before'
            )
          }
        />
        <Stat
          label="Picked"
          href={href()}
          value={rateText(totals.found > 0 ? totals.picked / totals.found : null)}
          note={`Found ${countOf(totals.found, 'time')}`}
        />
        <Stat
          label="Success"
          href={href()}
          value={rateText(totals.successRate)}
          note={`Mean latency ${latencyText(totals.meanLatencyMs)}`}
        />
        <Stat
          label="Cost"
          href={href()}
          value={costText(totals.costUsd)}
          note={`${countOf(totals.teams, 'team')}, ${countOf(totals.workflows, 'workflow')}`}
        />
      </div>
      <Card
        title="Use over time"
        actions={
          <>
            <MeasurePicker />
            {mayExport && <CsvButton range={range} table="series" of="every agent’s use over time" />}
          </>
        }
      >
        <UsageChart range={range} lines={[{ id: agentId, name: 'This agent', ...series }]} />
      </Card>
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <Card flush title="Who uses it">
          <Table
            label="Use by team"
            rows={byTeam}
            rowKey={({ id }) => id ?? 'others'}
            columns={[
              { header: 'Team', className: 'wrap-anywhere', cell: ({ name }) => name },
              {
                header: 'Calls',
                numeric: true,
                cell: ({ id, calls }) =>
                  id ? (
                    <RunsLink href={href({ teamId: id })}>{formatCount(calls)}</RunsLink>
                  ) : (
                    formatCount(calls)
                  ),
              },
              { header: 'Success', numeric: true, cell: (team) => rateText(team.successRate) },
              { header: 'Cost', numeric: true, cell: (team) => costText(team.costUsd) },
            ]}
          />
        </Card>
        {workflows.length > 0 && (
          <Card flush title="Top workflows">
            <Table
              label="Use by workflow"
              rows={workflows}
              rowKey={({ shape }) => shape}
              columns={[
                { header: 'Workflow', className: 'wrap-anywhere', cell: ({ name }) => name },
                {
                  header: 'Calls',
                  numeric: true,
                  cell: ({ shape, calls }) => (
                    <RunsLink href={href({ shape })}>{formatCount(calls)}</RunsLink>
                  ),
                },
              ]}
            />
          </Card>
        )}
      </div>
    </>
  );
}

export function AgentUsage({ agentId }: { agentId: string }): ReactNode {
  const query = useQuery(
    trpc.insights.agentUsage.queryOptions(
      { id: agentId, ...useRange() },
      { ...FOLLOWING, placeholderData: keepPreviousData },
    ),
  );
  return (
    <div className="grid grid-cols-1 gap-4">
      <RangePicker shown={query.data?.range} />
      <Loaded query={query}>
        {(usage) => (
          <>
            {usage.findings.map(({ kind, title, detail }) => (
              <Callout key={kind} tone={kind === 'shared' ? 'accent' : 'warn'} title={title}>
                {detail}
              </Callout>
            ))}
            {usage.totals.calls > 0 ? (
              <Figures agentId={agentId} {...usage} />
            ) : (
              <Card>
                <EmptyState title="No calls in this period">
                  Choose other dates, or ask for something that it does. Try-it calls are not counted.
                </EmptyState>
              </Card>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
