import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { viewerZone } from '@/components/adoption/range';
import { GRID, TOOLTIP, countAxis, dayAxis } from '@/components/ui/chart';
import { formatDay } from '@/components/ui/format';
import { useDecisionsHref } from './scope';
import type { Figures } from './types';

const SERIES = [
  { key: 'onTime', name: 'On time', fill: 'var(--color-chart-1)' },
  { key: 'late', name: 'Late', fill: 'url(#late-stripes)' },
  { key: 'expired', name: 'Expired', fill: 'var(--color-ink)' },
];

/** Choosing a day opens its decisions. */
export function DaysChart({ days }: Pick<Figures, 'days'>): ReactNode {
  const router = useRouter();
  const hrefOf = useDecisionsHref();
  return (
    <figure className="grid grid-cols-1 gap-2">
      <ResponsiveContainer height={240}>
        <BarChart
          data={days}
          aria-label="Items closed each day: on time, late and expired"
          margin={{ top: 8, right: 12, bottom: 16, left: 0 }}
          maxBarSize={28}
          style={{ cursor: 'pointer' }}
          onClick={({ activeLabel }) =>
            typeof activeLabel === 'string' &&
            router.push(hrefOf({ from: activeLabel, to: activeLabel, only: 'real' }))
          }
        >
          <defs>
            <pattern
              id="late-stripes"
              width={4}
              height={4}
              patternUnits="userSpaceOnUse"
              patternTransform="rotate(45)"
            >
              <rect width={3} height={4} fill="var(--color-chart-3)" />
            </pattern>
          </defs>
          <CartesianGrid {...GRID} />
          <XAxis
            dataKey="day"
            tickFormatter={(day: string) => formatDay(day)}
            {...dayAxis(`Day (${viewerZone()})`)}
          />
          <YAxis {...countAxis('Items')} />
          <Tooltip
            {...TOOLTIP}
            cursor={{ fill: 'var(--color-hover)' }}
            labelFormatter={(day) => formatDay(String(day), true)}
          />
          {SERIES.map(({ key, name, fill }) => (
            <Bar key={key} dataKey={key} name={name} fill={fill} stackId="day" isAnimationActive={false} />
          ))}
        </BarChart>
      </ResponsiveContainer>
      <figcaption className="flex justify-center gap-4 text-xs">
        {SERIES.map(({ key, name, fill }) => (
          <span key={key} className="inline-flex items-center gap-1.5">
            <svg aria-hidden width={12} height={12}>
              <rect width={12} height={12} rx={2} fill={fill} />
            </svg>
            {name}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
