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

/** On a phone the bars take a line of their own, beneath the name. */
const COLUMNS = 'grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-3 px-2 md:grid-cols-[14rem_1fr_7rem]';
const LANE = 'relative h-7 max-md:order-last max-md:col-span-2 md:h-11';
const BAR = 'absolute top-1/2 h-4 min-w-1 -translate-y-1/2 rounded-sm';
const TICKS = [0, 0.25, 0.5, 0.75];

const lengthOf = (intervals: Interval[]): number =>
  intervals.reduce((sum, { from, to }) => sum + to - from, 0);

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
  const { place, instantAt, folds } = foldTime(
    { from: start, to: end },
    spans.filter(({ kind }) => kind === 'call').map((span) => intervalOf(span, end)),
  );
  const boxOf = ({ from, to }: Interval): CSSProperties => ({
    left: `${place(from) * 100}%`,
    width: `${(place(to) - place(from)) * 100}%`,
  });
  const planned = explanation.log.find(({ type }) => type === 'plan.made');
  const planning = { from: start, to: planned ? Date.parse(planned.at) : start };
  const backdrop = (
    <>
      {TICKS.map((tick) => (
        <span key={tick} style={{ left: `${tick * 100}%` }} className="absolute inset-y-0 border-l" />
      ))}
      {folds.map((fold) => (
        <span key={fold.from} style={boxOf(fold)} className="hatched absolute inset-y-0" />
      ))}
    </>
  );

  return (
    <div className="p-2 md:p-4">
      <div className={clsx(COLUMNS, 'border-b text-xs leading-7 text-muted')}>
        <span>Step</span>
        <span className="grid grid-cols-4 max-md:order-last max-md:col-span-2">
          {TICKS.map((tick) => (
            <span key={tick} className="truncate border-l pl-1">
              {tick === 0 ? 'Start' : `+${formatDuration(instantAt(tick) - start)}`}
            </span>
          ))}
        </span>
        <span className="text-right">Took</span>
      </div>
      <ul aria-label="Timeline">
        <li className={clsx(COLUMNS, 'text-muted max-md:pt-2')}>
          <span className="flex items-center gap-2">
            <GitBranch />
            Planning
          </span>
          <span className={LANE}>
            {backdrop}
            <span style={boxOf(planning)} className={clsx(BAR, 'bg-line-strong')} />
          </span>
          <span className="text-right text-xs">{formatDuration(planning.to - start)}</span>
        </li>
        {run.steps.map((step) => {
          const own = explanation.steps.find(({ id }) => id === step.id)?.spans ?? [];
          const intervals = own.map((span) => ({ span, ...intervalOf(span, end) }));
          const calls = intervals.filter(({ span }) => span.kind === 'call');
          const waits = intervals.filter(({ span }) => span.kind !== 'call');
          return (
            <li key={step.id}>
              <button
                aria-pressed={selection.stepId === step.id}
                onClick={() => selection.toggle(step.id)}
                className={clsx(
                  COLUMNS,
                  'w-full text-left max-md:pt-2 hover:bg-subtle aria-pressed:bg-accent-soft',
                )}
              >
                <span className="flex items-center gap-2">
                  <StatusIcon status={step.status} />
                  <span className="min-w-0">
                    <span title={step.name} className="block truncate">
                      {step.name}
                    </span>
                    <span className="block truncate text-xs text-muted">{calls.at(-1)?.span.agentName}</span>
                  </span>
                </span>
                <span className={LANE}>
                  {backdrop}
                  {intervals.map(({ span, from, to }, index) => {
                    const label = `${describeSpan(span)} (${formatDuration(to - from)})`;
                    return (
                      <span
                        key={index}
                        role="img"
                        aria-label={label}
                        title={label}
                        style={boxOf({ from, to })}
                        className={clsx(BAR, barOf(span))}
                      />
                    );
                  })}
                </span>
                <span className="text-right text-xs text-muted">
                  {calls.length > 0 && (
                    <span className="block text-ink">{formatDuration(lengthOf(calls))}</span>
                  )}
                  {waits.length > 0 && <span className="block">{formatDuration(lengthOf(waits))} wait</span>}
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
          ...(folds.length > 0 && { [`${formatDuration(lengthOf(folds))} idle, folded`]: 'hatched' }),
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
