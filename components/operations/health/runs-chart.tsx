import { Workflow } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { Card } from '@/components/ui/card';
import { GRID, TOOLTIP, countAxis, dayAxis } from '@/components/ui/chart';
import { formatCount, formatTime } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { EmptyState } from '@/components/ui/states';
import { STATUSES } from '@/components/ui/status';
import { END_STATES, type EndState } from '@/server/domain/run-status';
import type { Overview } from '@/server/operations/health/overview';
import { CsvLink, runsHref } from '../figures';

const FILLS: Record<EndState, string> = {
  completed: 'var(--color-chart-2)',
  refused: 'var(--color-chart-5)',
  failed: 'var(--color-danger)',
  referred: 'var(--color-chart-1)',
  policy_conflict: 'var(--color-chart-4)',
  expired: 'var(--color-chart-3)',
  cancelled: 'var(--color-chart-6)',
};

const clockOf = (at: string): string =>
  new Date(at).toLocaleTimeString('en-US', { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });

/** Choosing a bar opens the runs that began in it. */
export function RunsChart({
  health: { from, runs, series },
  minutes,
}: {
  health: Overview;
  minutes: number;
}): ReactNode {
  const router = useRouter();
  const zone = formatTime(from).split(' ').at(-1);
  return (
    <Card
      title="Runs by end state"
      actions={<CsvLink table="runs" of="runs by end state" query={{ minutes }} />}
    >
      {END_STATES.every((state) => runs[state] === 0) ? (
        <div className="-m-4">
          <EmptyState compact icon={<Workflow />} title="No run ended in this window">
            Choose a longer one, or start a run from Ask.
          </EmptyState>
        </div>
      ) : (
        <figure className="grid grid-cols-1 gap-4 lg:grid-cols-[minmax(0,1fr)_12rem]">
          <ResponsiveContainer height={196}>
            <BarChart
              data={series.map((point) => ({ from: point.from, ...point.runs }))}
              aria-label="Runs by end state over time"
              margin={{ top: 8, right: 8, bottom: 16, left: 0 }}
              style={{ cursor: 'pointer' }}
              onClick={({ activeLabel }) => {
                const point = series.find((one) => one.from === activeLabel);
                if (point) router.push(runsHref({ from: point.from, to: point.to }));
              }}
            >
              <CartesianGrid {...GRID} />
              <XAxis dataKey="from" tickFormatter={clockOf} {...dayAxis(`Time (${zone})`)} />
              <YAxis {...countAxis('Runs')} />
              <Tooltip
                {...TOOLTIP}
                cursor={{ fill: 'var(--color-hover)' }}
                labelFormatter={(at) => formatTime(String(at))}
              />
              {END_STATES.filter((state) => runs[state] > 0).map((state) => (
                <Bar
                  key={state}
                  dataKey={state}
                  name={STATUSES[state].label}
                  stackId="runs"
                  fill={FILLS[state]}
                  stroke="var(--color-surface)"
                  maxBarSize={40}
                  isAnimationActive={false}
                />
              ))}
            </BarChart>
          </ResponsiveContainer>
          <figcaption className="grid content-center gap-x-6 max-lg:grid-cols-2">
            {END_STATES.map((status) => (
              <Link
                key={status}
                href={runsHref({ from, status })}
                className="flex h-7 items-center gap-2 hover:underline"
              >
                <span
                  aria-hidden
                  className="size-2.5 shrink-0 rounded-xs"
                  style={{ background: FILLS[status] }}
                />
                {STATUSES[status].label}
                <span className="ml-auto font-medium">{formatCount(runs[status])}</span>
              </Link>
            ))}
          </figcaption>
        </figure>
      )}
    </Card>
  );
}
