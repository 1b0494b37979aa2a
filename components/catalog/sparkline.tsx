import type { ReactNode } from 'react';

const BAR = 3;
const HEIGHT = 20;

/** A bar for each day, scaled to the busiest. The total beside it says the same in words. */
export function Sparkline({ values }: { values: number[] }): ReactNode {
  const most = Math.max(1, ...values);
  return (
    <svg aria-hidden width={values.length * BAR} height={HEIGHT} className="shrink-0">
      {values.map((value, day) => {
        const height = value === 0 ? 1 : Math.max(2, (HEIGHT * value) / most);
        return (
          <rect
            key={day}
            x={day * BAR}
            y={HEIGHT - height}
            width={BAR - 1}
            height={height}
            className={value === 0 ? 'fill-line-strong' : 'fill-chart-1'}
          />
        );
      })}
    </svg>
  );
}
