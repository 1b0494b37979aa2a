import { clsx } from 'clsx';
import { GitBranch } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { formatDuration } from '@/components/ui/format';
import { StatusIcon } from '@/components/ui/status';
import { useNow } from '@/components/ui/time';
import { foldTime, type Interval } from './fold-time';
import { describeSpan, intervalOf } from './spans';
import type { Explanation, Run, Selection, Span } from './types';

const BARS = {
  Call: 'bg-chart-1',
  'Failed call': 'border-2 border-danger bg-danger-soft',
  'Waiting for a person': 'border border-dashed border-warn bg-warn-soft',
};

function barOf({ kind, reason }: Span): string {
  return BARS[kind !== 'call' ? 'Waiting for a person' : reason ? 'Failed call' : 'Call'];
}

const COLUMNS =
  'grid grid-cols-[minmax(0,8rem)_1fr_3.5rem] items-center gap-3 px-2 md:grid-cols-[12rem_1fr_5rem]';

export function Timeline({
  run,
  explanation,
  selection,
}: {
  run: Run;
  explanation: Explanation;
  selection: Selection;
}): ReactNode {
  const now = useNow(run.endedAt ? 60_000 : 500);
  const start = Date.parse(run.createdAt);
  const spans = explanation.steps.flatMap((story) => story.spans);
  const end = Math.max(
    run.endedAt ? Date.parse(run.endedAt) : now,
    start,
    ...spans.map((span) => intervalOf(span, 0).to),
  );
  const { place, folds } = foldTime(
    { from: start, to: end },
    spans.filter(({ kind }) => kind === 'call').map((span) => intervalOf(span, end)),
  );
  const boxOf = ({ from, to }: Interval): CSSProperties => ({
    left: `${place(from) * 100}%`,
    width: `${(place(to) - place(from)) * 100}%`,
  });
  const planned = explanation.log.find(({ type }) => type === 'plan.made');
  const planning = { from: start, to: planned ? Date.parse(planned.at) : start };
  const idleMs = folds.reduce((sum, { from, to }) => sum + to - from, 0);

  return (
    <div className="p-2 md:p-4">
      <div className={clsx(COLUMNS, 'h-8 border-b text-xs text-muted')}>
        <span>Step</span>
        <span className="flex justify-between gap-2 whitespace-nowrap">
          <span>Start</span>
          <span>+{formatDuration(end - start)}</span>
        </span>
        <span className="text-right">Took</span>
      </div>
      <ul aria-label="Timeline">
        <li className={clsx(COLUMNS, 'h-10 text-muted')}>
          <span className="flex items-center gap-2">
            <GitBranch />
            Planning
          </span>
          <span className="relative h-full">
            <span style={boxOf(planning)} className="absolute top-3 h-4 min-w-1 rounded-sm bg-line-strong" />
          </span>
          <span className="text-right text-xs">{formatDuration(planning.to - start)}</span>
        </li>
        {run.steps.map((step) => {
          const own = explanation.steps.find(({ id }) => id === step.id)?.spans ?? [];
          const intervals = own.map((span) => ({ span, ...intervalOf(span, end) }));
          return (
            <li key={step.id}>
              <button
                aria-pressed={selection.stepId === step.id}
                onClick={() => selection.toggle(step.id)}
                className={clsx(COLUMNS, 'h-10 w-full text-left hover:bg-subtle aria-pressed:bg-accent-soft')}
              >
                <span className="flex items-center gap-2">
                  <StatusIcon status={step.status} />
                  <span className="truncate">{step.name}</span>
                </span>
                <span className="relative h-full">
                  {folds.map((fold) => (
                    <span key={fold.from} style={boxOf(fold)} className="hatched absolute inset-y-0" />
                  ))}
                  {intervals.map(({ span, from, to }, index) => {
                    const label = `${describeSpan(span)} (${formatDuration(to - from)})`;
                    return (
                      <span
                        key={index}
                        role="img"
                        aria-label={label}
                        title={label}
                        style={boxOf({ from, to })}
                        className={clsx('absolute top-3 h-4 min-w-1 rounded-sm', barOf(span))}
                      />
                    );
                  })}
                </span>
                <span className="text-right text-xs text-muted">
                  {own.length > 0 &&
                    formatDuration(intervals.reduce((sum, { from, to }) => sum + to - from, 0))}
                </span>
              </button>
            </li>
          );
        })}
      </ul>
      <ul
        aria-label="Legend"
        className="flex flex-wrap gap-x-4 gap-y-1 border-t px-2 pt-3 text-xs text-muted"
      >
        {Object.entries({
          ...BARS,
          ...(folds.length > 0 && { [`${formatDuration(idleMs)} idle, folded`]: 'hatched' }),
        }).map(([label, look]) => (
          <li key={label} className="flex items-center gap-1.5">
            <span className={clsx('h-3 w-4 rounded-sm', look)} />
            {label}
          </li>
        ))}
      </ul>
    </div>
  );
}
