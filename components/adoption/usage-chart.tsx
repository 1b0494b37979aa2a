'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { CartesianGrid, Line, LineChart, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { GRID, TOOLTIP, countAxis, dayAxis } from '@/components/ui/chart';
import { formatDay } from '@/components/ui/format';
import type { Series } from '@/server/insights/figures';
import type { Range } from '@/server/insights/range';
import { MEASURES, useMeasure } from './measure';
import { formatDays, runsHref } from './range';

const UNITS = { day: 'Day', week: 'Week starting', month: 'Month starting' };
/** Lines differ by pattern as well as colour, which also survives a grey printer. */
const DASHES = ['', '7 3', '2 3', '10 3 2 3', '4 4', '1 4'];

const strokeOf = (index: number): { stroke: string; strokeDasharray?: string; strokeWidth: number } => ({
  stroke: `var(--color-chart-${(index % DASHES.length) + 1})`,
  strokeDasharray: DASHES[index % DASHES.length] || undefined,
  strokeWidth: 2,
});

/** A line for each agent. Choosing a point opens that period's runs. */
export function UsageChart({
  range,
  lines,
}: {
  range: Range;
  lines: (Series & { id: string; name: string })[];
}): ReactNode {
  const [measure] = useMeasure();
  const router = useRouter();
  const points = range.periods.map((period, at) => ({
    ...period,
    ...Object.fromEntries(lines.map((line) => [line.id, line[measure][at]])),
  }));
  const [only] = lines.length === 1 ? lines : [];
  return (
    <figure className="grid grid-cols-1 gap-2">
      <ResponsiveContainer height={260}>
        <LineChart
          data={points}
          aria-label={`${MEASURES[measure]} by ${range.unit}`}
          margin={{ top: 8, right: 12, bottom: 16, left: 0 }}
          style={{ cursor: 'pointer' }}
          onClick={({ activeLabel }) => {
            const period = range.periods.find(({ from }) => from === activeLabel);
            if (period) router.push(runsHref(period, only && { agentId: only.id }));
          }}
        >
          <CartesianGrid {...GRID} />
          <XAxis
            dataKey="from"
            tickFormatter={(day: string) => formatDay(day, range.unit === 'month')}
            {...dayAxis(`${UNITS[range.unit]} (${range.zone})`)}
          />
          <YAxis {...countAxis(MEASURES[measure])} />
          <Tooltip
            {...TOOLTIP}
            labelFormatter={(from) =>
              formatDays(range.periods.find((period) => period.from === from) ?? range)
            }
            cursor={{ stroke: 'var(--color-line-strong)' }}
            itemSorter={({ value }) => -Number(value)}
          />
          {lines.map(({ id, name }, index) => (
            <Line
              key={id}
              dataKey={id}
              name={name}
              dot={points.length === 1}
              isAnimationActive={false}
              {...strokeOf(index)}
            />
          ))}
        </LineChart>
      </ResponsiveContainer>
      <figcaption className="flex flex-wrap justify-center gap-x-4 gap-y-1 text-xs">
        {lines.map(({ id, name }, index) => (
          <span key={id} className="inline-flex max-w-full items-center gap-1.5">
            <svg aria-hidden width={22} height={4} className="shrink-0">
              <line x2={22} y1={2} y2={2} {...strokeOf(index)} />
            </svg>
            <span className="truncate">{name}</span>
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
