import type { XAxisProps, YAxisProps } from 'recharts';

const AXIS_TEXT = { fill: 'var(--color-muted)', fontSize: 12 };

export const GRID = { vertical: false, stroke: 'var(--color-line)' };

export const TOOLTIP = {
  isAnimationActive: false,
  contentStyle: { background: 'var(--color-raised)', borderColor: 'var(--color-line)', borderRadius: 8 },
  itemStyle: { color: 'var(--color-ink)', padding: 0 },
};

export function dayAxis(label: string): XAxisProps {
  return {
    tick: AXIS_TEXT,
    minTickGap: 28,
    stroke: 'var(--color-line-strong)',
    label: { value: label, position: 'insideBottom', offset: -12, ...AXIS_TEXT },
  };
}

export function countAxis(label: string): YAxisProps {
  return {
    allowDecimals: false,
    tickFormatter: (count: number) => count.toLocaleString('en-US', { notation: 'compact' }),
    tick: AXIS_TEXT,
    axisLine: false,
    tickLine: false,
    width: 52,
    label: { value: label, angle: -90, position: 'insideLeft', textAnchor: 'middle', ...AXIS_TEXT },
  };
}
