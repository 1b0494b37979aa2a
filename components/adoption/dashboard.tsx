import { onDemand } from '@/components/ui/on-demand';
import { ChartNoAxesCombined } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Card, Stat } from '@/components/ui/card';
import { countOf, formatCount } from '@/components/ui/format';
import { EmptyState } from '@/components/ui/states';
import { useNow } from '@/components/ui/time';
import type { Adoption } from '@/server/insights/adoption-schema';
import { CsvButton, Trend, costText, rateText } from './figures';
import { Findings } from './findings';
import { MeasurePicker } from './measure';
import { formatDays, runsHref } from './range';
import { Savings } from './savings';
import { AgentTable, Matrix, WorkflowTable } from './tables';

const Network = onDemand(async () => (await import('./network')).Network, 'h-64');
const UsageChart = onDemand(async () => (await import('./usage-chart')).UsageChart, 'h-71');

function Totals({ totals, previous, range, scope }: Adoption): ReactNode {
  const href = runsHref(range);
  const stat = (
    label: string,
    figure: 'calls' | 'agents' | 'workflows' | 'teams' | 'costUsd',
    text = formatCount,
  ): ReactNode => (
    <Stat
      label={label}
      href={href}
      value={text(totals[figure])}
      note={
        <span className="flex flex-wrap gap-x-1">
          {previous[figure] > 0 && <Trend now={totals[figure]} before={previous[figure]} />}
          {previous[figure] > 0 ? `(was ${text(previous[figure])})` : 'None before'}
        </span>
      }
    />
  );
  return (
    <section aria-label="Totals" className="grid gap-2">
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-3 xl:grid-cols-6">
        {stat('Calls', 'calls')}
        {stat('Agents used', 'agents')}
        {stat('Workflows', 'workflows')}
        {stat('Teams', 'teams')}
        <Stat
          label="Success"
          href={href}
          value={rateText(totals.successRate)}
          note={previous.successRate === null ? 'None before' : `Was ${rateText(previous.successRate)}`}
        />
        {stat('Cost', 'costUsd', costText)}
      </div>
      <div className="flex items-center justify-between gap-4 text-xs text-muted">
        <p>
          {formatDays(range)} ({range.zone}), against {formatDays(range.previous)}.{' '}
          {scope === 'teams' && 'Counts your teams’ runs, and every team’s use of your teams’ agents. '}
          Try-it calls and probes are left out.
        </p>
        <CsvButton range={range} table="totals" of="the totals" />
      </div>
    </section>
  );
}

function NoCalls({ range }: Pick<Adoption, 'range'>): ReactNode {
  const isOver = Date.parse(range.end) <= useNow(60_000);
  return (
    <Card>
      <EmptyState
        icon={<ChartNoAxesCombined />}
        title="No agent was called in this period"
        action={
          !isOver && (
            <ButtonLink href="/catalog" className="print:hidden">
              Open the catalog
            </ButtonLink>
          )
        }
      >
        {isOver
          ? 'Choose a later period to see recent use.'
          : 'Choose other dates, or ask for something. Use shows here within seconds.'}
      </EmptyState>
    </Card>
  );
}

/** The body of both the screen and the monthly report. */
export function Dashboard(adoption: Adoption): ReactNode {
  const { range, totals, agents, series, findings } = adoption;
  const findingsCard = (
    <Card title="Findings" actions={<CsvButton range={range} table="findings" of="the findings" />}>
      <Findings findings={findings} range={range} />
    </Card>
  );
  if (totals.calls === 0) {
    return (
      <>
        <NoCalls range={range} />
        {findings.length > 0 && findingsCard}
      </>
    );
  }
  return (
    <>
      <Totals {...adoption} />
      {findingsCard}
      <Card
        title="Use over time"
        description={
          totals.agents > series.length &&
          `The ${series.length} most called of ${countOf(totals.agents, 'agent')}`
        }
        actions={
          <>
            <MeasurePicker />
            <CsvButton range={range} table="series" of="use over time" />
          </>
        }
      >
        <UsageChart range={range} lines={series} />
      </Card>
      <Card
        flush
        title="Agents"
        description={
          totals.agents > agents.length && `The ${agents.length} most called. The CSV has them all.`
        }
        actions={<CsvButton range={range} table="agents" of="the agents" />}
      >
        <AgentTable {...adoption} />
      </Card>
      <Savings {...adoption} />
      <Card
        flush
        title="Top workflows"
        description="Each distinct plan shape, declared or planned"
        actions={<CsvButton range={range} table="workflows" of="the workflows" />}
      >
        <WorkflowTable {...adoption} />
      </Card>
      <Card
        flush
        title="Who uses what"
        description="Calls by team and agent"
        actions={<CsvButton range={range} table="matrix" of="calls by team and agent" />}
      >
        <Matrix {...adoption} />
      </Card>
      <Card
        title="Agents that work together"
        description="How often one agent’s result went to another"
        actions={<CsvButton range={range} table="network" of="the handoffs" />}
      >
        <Network {...adoption} />
      </Card>
    </>
  );
}
