import { Link } from '@/components/ui/link';
import { onDemand } from '@/components/ui/on-demand';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Gauge } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Card } from '@/components/ui/card';
import { Callout } from '@/components/ui/callout';
import { messageOf } from '@/components/ui/error-message';
import { formatCount, formatDuration, formatPercent } from '@/components/ui/format';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { useNow } from '@/components/ui/time';
import type { Forecast } from '@/server/operations/capacity/forecast';
import { CsvLink, NONE, formatAmount, runsHref } from '../figures';
import { Pressures } from './pressures';
import { WhatIfFields, useWhatIf } from './what-if';

const Staffing = onDemand(async () => (await import('./staffing')).Staffing, 'h-96');

export function Capacity(): ReactNode {
  const whatIf = useWhatIf();
  const forecast = useQuery(
    trpc.operations.forecast.queryOptions(whatIf, { placeholderData: keepPreviousData }),
  );
  const { data, error } = forecast;
  if (data?.useCases.length === 0) {
    return (
      <Card>
        <EmptyState icon={<Gauge />} title="No runs to forecast from">
          Capacity is worked out from the last {data.days} days. Come back once some real work has gone
          through.
        </EmptyState>
      </Card>
    );
  }
  return (
    <>
      <WhatIfFields />
      {data && error && <Callout tone="danger">{messageOf(error)}</Callout>}
      <Loaded query={forecast}>
        {(result) => (
          <>
            <Pressures rows={result.pressures} whatIf={whatIf} />
            <Staffing rows={result.staffing} whatIf={whatIf} />
            <Profiles {...result} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Profiles({ useCases, days }: Forecast): ReactNode {
  const from = new Date(useNow(3_600_000) - days * 86_400_000).toISOString();
  const amountOr = (amount: number | null): ReactNode => (amount === null ? NONE : formatAmount(amount));
  const wide = { numeric: true, className: 'max-md:hidden' };
  return (
    <Card
      flush
      title="Measured use"
      description={`The last ${days} days. Steps, fan-out and tokens are for one run, and review time for one item.`}
      actions={<CsvLink table="useCases" of="measured use" query={{}} />}
    >
      <Table
        label="Measured use"
        rows={useCases}
        rowKey={({ key }) => key}
        columns={[
          { header: 'Use case', className: 'font-medium wrap-anywhere', cell: ({ name }) => name },
          {
            header: 'Runs',
            numeric: true,
            cell: ({ key, runs }) => (
              <Link href={runsHref({ useCase: key, from })} className="link">
                {formatCount(runs)}
              </Link>
            ),
          },
          { header: 'In a busy hour', ...wide, cell: ({ runsAnHour }) => formatAmount(runsAnHour) },
          { header: 'Steps', ...wide, cell: ({ steps }) => amountOr(steps) },
          { header: 'Fan-out', ...wide, cell: ({ fanOut }) => amountOr(fanOut) },
          { header: 'Tokens', ...wide, cell: ({ tokens }) => formatAmount(tokens) },
          { header: 'Referral rate', numeric: true, cell: ({ referralRate }) => formatPercent(referralRate) },
          {
            header: 'Review time',
            ...wide,
            cell: ({ reviewMinutes }) =>
              reviewMinutes === null ? NONE : formatDuration(reviewMinutes * 60_000),
          },
        ]}
      />
    </Card>
  );
}
