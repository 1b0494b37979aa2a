import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { reviewPath } from '@/server/domain/review';
import { Countdown } from './countdown';
import { Labels } from './labels';
import type { Row } from './types';

export function QueueRow({
  row,
  selected,
  onOpen,
}: {
  row: Row;
  selected: boolean;
  onOpen: () => void;
}): ReactNode {
  return (
    <a
      href={reviewPath(row.id)}
      aria-current={selected || undefined}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey) return;
        event.preventDefault();
        onOpen();
      }}
      className={clsx(
        'grid min-w-0 flex-1 grid-cols-1 gap-1 border-b px-4 py-2.5 -outline-offset-2 md:pl-6',
        selected ? 'bg-accent-soft shadow-[inset_2px_0_var(--color-accent)]' : 'hover:bg-subtle',
      )}
    >
      <span className="line-clamp-2 font-medium normal-nums wrap-anywhere">{row.headline}</span>
      <span className="line-clamp-2 text-xs text-muted normal-nums wrap-anywhere">{row.preview}</span>
      <span className="flex items-start justify-between gap-2 pt-0.5 text-xs leading-5">
        <span className="flex min-w-0 flex-wrap gap-1">
          <Labels row={row} />
        </span>
        <Countdown row={row} />
      </span>
    </a>
  );
}
