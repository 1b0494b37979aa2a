import { clsx } from 'clsx';
import { AlarmClock, Clock, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatDuration, formatTime } from '@/components/ui/format';
import { useNow } from '@/components/ui/time';
import type { Row } from './types';

const LOOKS = {
  calm: { Icon: Clock, colour: 'text-muted' },
  near: { Icon: AlarmClock, colour: 'font-medium text-warn' },
  late: { Icon: TriangleAlert, colour: 'font-medium text-danger' },
};

/** The time to an item's target. `ticking` counts the seconds of the last hour. */
export function Countdown({
  row,
  ticking,
}: {
  row: Pick<Row, 'warnAt' | 'dueAt'>;
  ticking?: boolean;
}): ReactNode {
  const now = useNow(ticking ? 1000 : 15_000);
  const left = Date.parse(row.dueAt) - now;
  const { Icon, colour } = LOOKS[left < 0 ? 'late' : now >= Date.parse(row.warnAt) ? 'near' : 'calm'];
  const step = ticking ? 1000 : 60_000;
  const span = formatDuration(Math.max(1, Math.ceil(Math.abs(left) / step)) * step);
  return (
    <time
      dateTime={row.dueAt}
      title={`Due ${formatTime(row.dueAt)}`}
      className={clsx('inline-flex shrink-0 items-center gap-1 whitespace-nowrap', colour)}
    >
      <Icon className="size-3.5" />
      {span} {left < 0 ? 'overdue' : 'left'}
    </time>
  );
}
