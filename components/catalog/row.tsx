import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { costText, latencyText } from '@/components/adoption/figures';
import type { Outputs } from '@/components/client/trpc';
import { Badge, TierBadge } from '@/components/ui/badge';
import { formatCount } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { GUTTER } from '@/components/ui/page';
import { HealthBadge } from './health-badge';
import { Score } from './score';
import { Sparkline } from './sparkline';

type Agent = Outputs['insights']['catalog']['items'][number];

const COLUMNS = 'gap-x-4 lg:grid lg:grid-cols-[minmax(0,1fr)_6rem_8rem_4.5rem_5.5rem_9rem] lg:items-center';

export function ColumnNames(): ReactNode {
  return (
    <div
      aria-hidden
      className={clsx(COLUMNS, GUTTER, 'hidden h-9 shrink-0 border-b text-xs font-medium text-muted')}
    >
      <span>Agent</span>
      <span>Health</span>
      <span>Reputation</span>
      <span className="text-right">Latency</span>
      <span className="text-right">Cost a call</span>
      <span className="text-right">Calls in 30 days</span>
    </div>
  );
}

function Cell({
  label,
  className,
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <span className={clsx('flex items-center gap-1.5', className)}>
      <span className="text-xs text-muted lg:sr-only">{label} </span>
      {children}
    </span>
  );
}

function Why({ skillName, fits, score, match, reputation }: NonNullable<Agent['found']>): ReactNode {
  return (
    <span className="block text-xs text-muted wrap-anywhere">
      {fits ? 'Fits' : 'Nearest'} with <span className="font-medium text-ink">{skillName}</span>: score{' '}
      {score.toFixed(2)}, from match {match.toFixed(2)} and reputation {reputation.toFixed(2)}
    </span>
  );
}

export function Row(agent: Agent): ReactNode {
  const { id, name, description, teamName, status, health, tier, reputation, costUsd, calls, found } = agent;
  return (
    <Link
      href={`/catalog/${id}`}
      className={clsx(
        COLUMNS,
        GUTTER,
        'flex flex-wrap gap-y-1.5 border-b py-2.5 -outline-offset-2 hover:bg-subtle',
      )}
    >
      <span className="min-w-0 basis-full">
        <span className="flex items-center gap-2">
          <span className="truncate font-medium">{name}</span>
          <span className="truncate text-xs text-muted">{teamName}</span>
          {tier > 1 && <TierBadge tier={tier} />}
          {status === 'deprecated' && <Badge tone="warn">Deprecated</Badge>}
        </span>
        <span className="block truncate text-muted normal-nums">{description}</span>
        {found && <Why {...found} />}
      </span>
      {status === 'retired' ? (
        <Badge>Retired</Badge>
      ) : (
        <HealthBadge health={agent.stopped ? 'stopped' : health} />
      )}
      <Cell label="Reputation">
        <Score {...reputation} />
      </Cell>
      <Cell label="Latency" className="justify-end">
        {latencyText(reputation.meanLatencyMs)}
      </Cell>
      <Cell label="Cost" className="justify-end">
        {costUsd === null ? (
          <span className="text-muted">No price</span>
        ) : costUsd === 0 ? (
          'Free'
        ) : (
          costText(costUsd)
        )}
      </Cell>
      <Cell label="Calls in 30 days" className="justify-between">
        <Sparkline values={calls} />
        <span>{formatCount(calls.reduce((sum, count) => sum + count, 0))}</span>
      </Cell>
    </Link>
  );
}
