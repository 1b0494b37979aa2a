'use client';

import { onDemand } from '@/components/ui/on-demand';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Coins } from 'lucide-react';
import type { ReactNode } from 'react';
import { Trend, costText } from '@/components/adoption/figures';
import { FOLLOWING, runsHref, useRange } from '@/components/adoption/range';
import { RangePicker } from '@/components/adoption/range-picker';
import { BurnTable } from '@/components/budgets/burn-table';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { SavingsCard } from '@/components/plan-cache/savings';
import { Button, ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card, Stat } from '@/components/ui/card';
import { countOf, formatPercent } from '@/components/ui/format';
import { Page, PageHeader } from '@/components/ui/page';
import { EmptyState, Loaded } from '@/components/ui/states';
import { setUrlParams } from '@/components/ui/use-url-state';
import { CsvLink } from './csv-link';
import type { Report } from './report';
import { Background, Breakdown, Repeated } from './tables';

const SpendChart = onDemand(async () => (await import('./spend-chart')).SpendChart, 'h-66');

function Totals({ totals, previous, range }: Report): ReactNode {
  const {
    totalUsd,
    perResolvedUsd,
    resolvedCases,
    backgroundUsd,
    repeatedUsd,
    repeatedTokens,
    promptTokens,
  } = totals;
  return (
    <section aria-label="Totals" className="grid grid-cols-2 gap-3 lg:grid-cols-4">
      <Stat
        label="Spend"
        value={costText(totalUsd)}
        href={runsHref(range)}
        note={
          previous.totalUsd > 0 ? (
            <span className="flex flex-wrap gap-x-1">
              <Trend now={totalUsd} before={previous.totalUsd} /> (was {costText(previous.totalUsd)})
            </span>
          ) : (
            'None in the period before'
          )
        }
      />
      <Stat
        label="Per resolved case"
        value={perResolvedUsd === null ? '–' : costText(perResolvedUsd)}
        href={runsHref(range, { status: 'completed' })}
        note={`All that runs spent, over ${countOf(resolvedCases ?? 0, 'case')}`}
      />
      <Stat
        label="Background"
        value={costText(backgroundUsd)}
        note={`${formatPercent(backgroundUsd / totalUsd || 0)} of spend is outside runs`}
      />
      <Stat
        label="Repeated context"
        value={costText(repeatedUsd)}
        note={`${formatPercent(repeatedTokens / promptTokens || 0)} of prompt tokens were sent before`}
      />
    </section>
  );
}

function Burn(): ReactNode {
  const mayManage = useCan('budgets.manage');
  return (
    <Card
      flush
      title="Burn against budget"
      description="Each budget’s current period, whatever the range above."
      actions={
        mayManage && (
          <ButtonLink size="sm" href="/settings/budgets">
            Set budgets
          </ButtonLink>
        )
      }
    >
      <BurnTable empty="Only each run’s own limit applies. An admin can cap a team, a use case or an agent." />
    </Card>
  );
}

function Dashboard(report: Report): ReactNode {
  const { totals, range, by } = report;
  if (totals.calls === 0) {
    return (
      <>
        <Card>
          <EmptyState icon={<Coins />} title="Nothing was spent in this range">
            Calls to agents and models appear here within seconds. Try a wider range.
          </EmptyState>
        </Card>
        <Burn />
      </>
    );
  }
  const overcharging = by.agent.filter(({ overcharges }) => overcharges > 0);
  return (
    <>
      <Totals {...report} />
      {overcharging.length > 0 && (
        <Callout
          tone="warn"
          action={
            <Button size="sm" onClick={() => setUrlParams({ by: 'agent' })}>
              Show by agent
            </Button>
          }
        >
          {overcharging.length === 1 ? overcharging[0]?.name : countOf(overcharging.length, 'agent')} reported
          more than the quoted price on {countOf(totals.overcharges, 'call')}. Those runs spent no further.
        </Callout>
      )}
      <Card title="Spend over time" actions={<CsvLink range={range} by="period" of="spend over time" />}>
        <SpendChart {...report} />
      </Card>
      <Breakdown {...report} />
      <SavingsCard />
      <Burn />
      <div className="grid grid-cols-1 gap-4 xl:grid-cols-2">
        <Background {...report} />
        <Repeated {...report} />
      </div>
    </>
  );
}

export function Costs(): ReactNode {
  const report = useQuery(
    trpc.budgets.costs.queryOptions(useRange(), { ...FOLLOWING, placeholderData: keepPreviousData }),
  );
  const whose = useCan('runs.read_all') ? 'every team' : 'your teams';
  return (
    <Page>
      <PageHeader
        title="Costs"
        description={`What ${whose} spent on agents and models, and how that is known.`}
        actions={<RangePicker shown={report.data?.range} />}
      />
      <Loaded query={report}>{(data) => <Dashboard {...data} />}</Loaded>
    </Page>
  );
}
