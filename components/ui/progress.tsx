import { clsx } from 'clsx';
import type { ReactNode } from 'react';

/** `value` runs from 0 to 1. */
export function Progress(props: { label: string; value: number; className?: string }): ReactNode {
  const percent = Math.round(Math.min(1, Math.max(0, props.value)) * 100);
  return (
    <div
      role="progressbar"
      aria-label={props.label}
      aria-valuenow={percent}
      className={clsx('h-1 overflow-hidden rounded-full bg-line', props.className)}
    >
      <div
        className="h-full rounded-full bg-accent-solid transition-[width]"
        style={{ width: `${percent}%` }}
      />
    </div>
  );
}
