import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { MarkedWrongBadge } from '@/components/run/mark-wrong';
import { Badge } from '@/components/ui/badge';
import { formatDuration } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Money } from '@/components/ui/money';
import { GUTTER } from '@/components/ui/page';
import { StatusBadge, StatusIcon, shownStatus } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import { describeReason } from '@/server/domain/run-status';

type ListedRun = Outputs['runs']['list']['items'][number];

/** For someone who may not read the request, the plan says what the run was about. */
export function titleOf({ request, stepNames }: Pick<ListedRun, 'request' | 'stepNames'>): string {
  return request ?? (stepNames.join(' · ') || 'A private request');
}

const ORIGINS: Record<string, string> = { trial: 'Trial', tool: 'Tool call' };

export function OriginBadge({ origin }: { origin: string }): ReactNode {
  return origin !== 'request' && <Badge>{ORIGINS[origin] ?? 'Example'}</Badge>;
}

const CELLS = {
  status: 'flex w-36 shrink-0 max-md:hidden',
  who: 'w-44 shrink-0 max-xl:hidden',
  figure: 'w-16 shrink-0 text-right whitespace-nowrap max-lg:hidden',
  time: 'w-44 shrink-0 text-right whitespace-nowrap max-md:hidden',
};

export function RunColumns(): ReactNode {
  return (
    <div
      aria-hidden
      className={clsx(
        'flex h-8 shrink-0 items-center gap-4 border-b text-xs font-medium text-muted max-md:hidden',
        GUTTER,
      )}
    >
      <span className="flex-1">Request</span>
      <span className={CELLS.status}>Status</span>
      <span className={CELLS.who}>Requester</span>
      <span className={CELLS.figure}>Cost</span>
      <span className={CELLS.figure}>Active</span>
      <span className={CELLS.time}>Started</span>
    </div>
  );
}

export function RunRow({ run }: { run: ListedRun }): ReactNode {
  const plan = run.request === null ? '' : run.stepNames.join(' · ');
  const note = run.reason && run.status !== 'completed' ? describeReason(run.reason) : plan;
  return (
    <div
      className={clsx(
        'relative flex min-h-13 items-center gap-3 border-b py-1.5 hover:bg-subtle md:gap-4',
        GUTTER,
      )}
    >
      <StatusIcon status={shownStatus(run)} className="md:hidden" />
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <Link href={`/runs/${run.id}`} className="truncate font-medium after:absolute after:inset-0">
            {titleOf(run)}
          </Link>
          {run.origin in ORIGINS && <OriginBadge origin={run.origin} />}
          {run.markedWrong && <MarkedWrongBadge />}
        </div>
        <p className="truncate text-xs text-muted">
          <Time at={run.createdAt} className="mr-2 md:hidden" />
          {note}
        </p>
      </div>
      <span className={CELLS.status}>
        <StatusBadge status={shownStatus(run)} />
      </span>
      <div className={CELLS.who}>
        <p className="truncate">{run.requesterName}</p>
        <p className="truncate text-xs text-muted">{run.teamName}</p>
      </div>
      <span className={CELLS.figure}>
        <Money usd={run.spentUsd} />
      </span>
      <span className={clsx(CELLS.figure, 'text-muted')}>{formatDuration(run.activeMs)}</span>
      <Time at={run.createdAt} className={clsx(CELLS.time, 'text-muted')} />
    </div>
  );
}
