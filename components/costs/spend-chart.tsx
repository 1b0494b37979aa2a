import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { costText } from '@/components/adoption/figures';
import { formatDays, runsHref } from '@/components/adoption/range';
import { GRID, TOOLTIP, countAxis, dayAxis } from '@/components/ui/chart';
import { formatDay } from '@/components/ui/format';
import { labelOf } from '@/server/domain/fields';
import { BASES, type Report } from './report';

const fillOf = (place: number): string => `var(--color-chart-${place + 1})`;

/** Choosing a bar opens that period's runs. */
export function SpendChart({ range, series, totals }: Report): ReactNode {
  const router = useRouter();
  const periodOf = (from: unknown): Report['range']['periods'][number] =>
    range.periods.find((period) => period.from === from) ?? range;
  return (
    <figure className="grid grid-cols-1 gap-4 lg:grid-cols-[minmax(0,1fr)_16rem]">
      <ResponsiveContainer height={240}>
        <BarChart
          data={series.map((point, at) => ({ ...point, from: range.periods[at]?.from }))}
          aria-label={`Spend by ${range.unit}`}
          margin={{ top: 8, right: 8, bottom: 16, left: 0 }}
          style={{ cursor: 'pointer' }}
          onClick={({ activeLabel }) => router.push(runsHref(periodOf(activeLabel)))}
        >
          <CartesianGrid {...GRID} />
          <XAxis
            dataKey="from"
            tickFormatter={(day: string) => formatDay(day)}
            {...dayAxis(`${labelOf(range.unit)} (${range.zone})`)}
          />
          <YAxis
            {...countAxis('Dollars')}
            allowDecimals
            width={68}
            tickFormatter={(usd: number) =>
              usd.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 })
            }
          />
          <Tooltip
            {...TOOLTIP}
            cursor={{ fill: 'var(--color-hover)' }}
            labelFormatter={(from) => formatDays(periodOf(from))}
            formatter={(usd) => costText(Number(usd))}
          />
          {BASES.map(({ figure, label }, place) => (
            <Bar
              key={figure}
              dataKey={figure}
              name={label}
              stackId="spend"
              fill={fillOf(place)}
              stroke="var(--color-surface)"
              maxBarSize={40}
              isAnimationActive={false}
            />
          ))}
        </BarChart>
      </ResponsiveContainer>
      <figcaption className="grid content-center gap-3">
        {BASES.map(({ figure, label, meaning }, place) => (
          <div key={figure}>
            <p className="flex items-center gap-2 font-medium">
              <span aria-hidden className="size-2.5 rounded-xs" style={{ background: fillOf(place) }} />
              {label}
              <span className="ml-auto">{costText(totals[figure])}</span>
            </p>
            <p className="pl-4.5 text-xs text-muted">{meaning}</p>
          </div>
        ))}
      </figcaption>
    </figure>
  );
}
