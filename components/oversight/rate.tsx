import type { ReactNode } from 'react';
import { formatCount, formatDuration } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import type { Proportion } from './types';

export const NONE = '–';

/** Whole percentages, but never 0% or 100% for something that is neither. */
export function percent(rate: number | null): string {
  if (rate === null) return NONE;
  const whole = Math.round(rate * 100);
  return whole === 100 && rate < 1 - 1e-9 ? '>99%' : whole === 0 && rate > 1e-9 ? '<1%' : `${whole}%`;
}

export const durationText = (ms: number | null): string => (ms === null ? NONE : formatDuration(ms));
export const countText = ({ count, total }: Proportion): string =>
  `${formatCount(count)} of ${formatCount(total)}`;
export const intervalText = ({ low, high }: Proportion): string =>
  `${Math.floor((low ?? 0) * 100 + 1e-9)}–${Math.ceil((high ?? 1) * 100 - 1e-9)}%`;

export function FigureLink(props: { href: string; title?: string; children: ReactNode }): ReactNode {
  return (
    <Link {...props} className="inline-grid min-h-6 min-w-6 items-center hover:text-accent hover:underline" />
  );
}

/** A rate over its 95% interval. With `bar`, the interval is drawn on a scale from 0 to 100%. */
export function Rate({ of, href, bar }: { of: Proportion; href: string; bar?: boolean }): ReactNode {
  const { rate, low, high } = of;
  if (rate === null || low === null || high === null) return <span className="text-muted">{NONE}</span>;
  return (
    <FigureLink href={href} title={`${countText(of)}; 95% interval ${intervalText(of)}`}>
      <span className="flex items-center justify-end gap-2">
        {bar && (
          <span aria-hidden className="relative h-1.5 w-16 rounded-full bg-line">
            <span
              className="absolute inset-y-0 rounded-full bg-chart-1/40"
              style={{ left: `${low * 100}%`, right: `${100 - high * 100}%` }}
            />
            <span
              className="absolute -inset-y-0.5 w-0.5 -translate-x-1/2 rounded-full bg-chart-1"
              style={{ left: `${rate * 100}%` }}
            />
          </span>
        )}
        <span className={bar ? 'w-10 font-medium' : undefined}>{percent(rate)}</span>
      </span>
      <span className="text-xs text-muted">
        {bar && `${countText(of)} · `}
        {intervalText(of)}
      </span>
    </FigureLink>
  );
}
