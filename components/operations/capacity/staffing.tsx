import { CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { CartesianGrid, Legend, Line, LineChart, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { GRID, TOOLTIP, countAxis, dayAxis } from '@/components/ui/chart';
import { formatCount, formatDuration, formatPercent } from '@/components/ui/format';
import { EmptyState } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import type { Forecast } from '@/server/operations/capacity/forecast';
import { CsvLink, formatAmount } from '../figures';
import type { WhatIf } from './what-if';

type Row = Forecast['staffing'][number];

const MOST_LINES = 6;
const DASHES = ['', '6 3', '2 3'];

function Curves({ rows }: { rows: Row[] }): ReactNode {
  const data = rows[0]?.curve.map(({ volume }, at) => ({
    volume,
    needed: rows.map(({ curve }) => curve[at]?.reviewersNeeded),
  }));
  return (
    <div className="border-t p-4">
      <ResponsiveContainer height={240}>
        <LineChart
          data={data}
          aria-label="Reviewers needed as volume rises"
          margin={{ top: 8, right: 16, bottom: 16, left: 0 }}
        >
          <CartesianGrid {...GRID} />
          <XAxis
            dataKey="volume"
            tickFormatter={(volume: number) => `${formatAmount(volume)} ×`}
            {...dayAxis('Volume')}
          />
          <YAxis {...countAxis('Reviewers')} />
          <Tooltip
            {...TOOLTIP}
            labelFormatter={(volume) => `At ${formatAmount(Number(volume))} times the volume`}
          />
          <Legend verticalAlign="top" iconType="plainline" labelStyle={{ color: 'var(--color-ink)' }} />
          {rows.slice(0, MOST_LINES).map(({ key, name }, place) => (
            <Line
              key={key}
              dataKey={`needed[${place}]`}
              name={name}
              stroke={`var(--color-chart-${place + 1})`}
              strokeDasharray={DASHES[place % DASHES.length]}
              strokeWidth={2}
              dot={false}
              isAnimationActive={false}
            />
          ))}
        </LineChart>
      </ResponsiveContainer>
    </div>
  );
}

export function Staffing({ rows, whatIf }: { rows: Row[]; whatIf: WhatIf }): ReactNode {
  const wide = { numeric: true, className: 'max-md:hidden' };
  return (
    <Card
      flush
      title="Reviewers"
      description={`How many must be at work on a queue, and on nothing else, to decide ${formatPercent(whatIf.onTime)} of its items on time.`}
      actions={<CsvLink table="staffing" of="reviewers" query={whatIf} />}
    >
      <Table
        label="Reviewers"
        rows={rows}
        rowKey={({ key }) => key}
        empty={
          <EmptyState compact title="No work reaches a person">
            Enter a referral rate above to see what one would take.
          </EmptyState>
        }
        columns={[
          { header: 'Queue', className: 'font-medium wrap-anywhere', cell: ({ name }) => name },
          { header: 'Items an hour', ...wide, cell: ({ itemsAnHour }) => formatAmount(itemsAnHour) },
          {
            header: 'Review time',
            ...wide,
            cell: ({ reviewMinutes, assumed }) =>
              `${formatDuration(reviewMinutes * 60_000)}${assumed ? ', assumed' : ''}`,
          },
          {
            header: 'Needed',
            numeric: true,
            className: 'font-medium',
            cell: ({ reviewersNeeded }) =>
              reviewersNeeded === null ? 'Target too short' : formatCount(reviewersNeeded),
          },
          { header: 'On staff', numeric: true, cell: ({ reviewers }) => formatCount(reviewers) },
          {
            header: 'On time',
            numeric: true,
            cell({ shareOnTime }) {
              const holds = shareOnTime >= whatIf.onTime;
              return (
                <Badge tone={holds ? 'ok' : 'danger'} icon={holds ? <CircleCheck /> : <TriangleAlert />}>
                  {shareOnTime === 0 ? 'Falls behind' : formatPercent(shareOnTime)}
                </Badge>
              );
            },
          },
        ]}
      />
      {rows.length > 0 && <Curves rows={rows} />}
    </Card>
  );
}
