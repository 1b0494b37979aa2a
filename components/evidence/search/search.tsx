'use client';

import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { Dices, FileArchive } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Inputs, type Outputs } from '@/components/client/trpc';
import { TierBadge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { DownloadButton } from '@/components/ui/download-button';
import { countOf } from '@/components/ui/format';
import { KeysetList } from '@/components/ui/keyset-list';
import { Link } from '@/components/ui/link';
import { GUTTER } from '@/components/ui/page';
import { EmptyState } from '@/components/ui/states';
import { StatusBadge } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import { ExportDialog } from '../export-dialog';
import { EvidenceFrame } from '../frame';
import { Filters } from './filters';
import { SampleDialog } from './sample-dialog';
import { clearFilter, useFilter } from './use-filter';

export type RunRow = Outputs['evidence']['search']['items'][number];

export const planOf = ({ stepNames }: RunRow): string => stepNames.join(' → ') || 'A request with no plan';

const CELLS = {
  tier: 'w-16 shrink-0',
  status: 'shrink-0 md:w-36',
  reviewers: 'w-40 shrink-0 truncate max-xl:hidden',
  time: 'w-44 shrink-0 text-right whitespace-nowrap max-md:hidden',
};

function Row({ run }: { run: RunRow }): ReactNode {
  return (
    <div
      className={clsx('relative flex min-h-13 items-center gap-4 border-b py-1.5 hover:bg-subtle', GUTTER)}
    >
      <div className="min-w-0 flex-1">
        <Link
          href={`/evidence/runs/${run.id}`}
          className="block truncate font-medium after:absolute after:inset-0"
        >
          {planOf(run)}
        </Link>
        <p className="truncate text-xs text-muted">
          <Time at={run.createdAt} className="mr-2 md:hidden" />
          {run.requesterName} · {run.teamName}
        </p>
      </div>
      <div className="flex shrink-0 gap-x-4 gap-y-1 max-md:flex-col max-md:items-end">
        <span className={CELLS.tier}>
          <TierBadge tier={run.tier} />
        </span>
        <span className={CELLS.status}>
          <StatusBadge status={run.status} />
        </span>
      </div>
      <span className={CELLS.reviewers}>{run.reviewers.join(', ')}</span>
      <Time at={run.createdAt} className={clsx(CELLS.time, 'text-muted')} />
    </div>
  );
}

export function Search(): ReactNode {
  const filter = useFilter();
  const [dialog, setDialog] = useState<'sample' | 'export' | null>(null);
  const close = (): void => setDialog(null);
  const runs = useInfiniteQuery(
    trpc.evidence.search.infiniteQueryOptions(filter as Inputs['evidence']['search'], {
      getNextPageParam: (page) => page.nextCursor,
    }),
  );
  const counted = runs.data?.pages[0]?.total;
  // Counting a large population takes a while, so the list does not wait for it.
  const whole = useQuery(
    trpc.evidence.count.queryOptions(filter as Inputs['evidence']['count'], {
      enabled: counted?.more === true,
      staleTime: 60_000,
    }),
  );
  const total = counted?.more && whole.data ? { ...whole.data, more: false } : counted;
  const count = total ? `${total.more ? 'At least ' : ''}${countOf(total.count, 'run')}` : '';
  const nothing = total?.count === 0 && 'No run matches.';
  const filtered = Object.keys(filter).length > 0;

  return (
    <EvidenceFrame
      description="Find runs, sample them, and export a file that proves them."
      actions={
        <>
          <Button icon={<Dices />} disabledReason={nothing} onClick={() => setDialog('sample')}>
            Sample
          </Button>
          <DownloadButton
            href={`/api/v1/evidence/runs?${new URLSearchParams(filter)}`}
            disabledReason={nothing}
          >
            CSV
          </DownloadButton>
          <Button
            variant="primary"
            icon={<FileArchive />}
            disabledReason={nothing}
            onClick={() => setDialog('export')}
          >
            Export evidence
          </Button>
        </>
      }
      toolbar={<Filters filter={filter} count={count} />}
    >
      <div
        aria-hidden
        className={clsx(
          'flex h-8 shrink-0 items-center gap-4 border-b text-xs font-medium text-muted max-md:hidden',
          GUTTER,
        )}
      >
        <span className="flex-1">Run</span>
        <span className={CELLS.tier}>Risk</span>
        <span className={CELLS.status}>Outcome</span>
        <span className={CELLS.reviewers}>Reviewed by</span>
        <span className={CELLS.time}>Started</span>
      </div>
      <KeysetList
        key={JSON.stringify(filter)}
        label="Runs"
        query={runs}
        rowKey={({ id }) => id}
        rowHeight={53}
        empty={
          <EmptyState
            title={filtered ? 'No run matches' : 'No runs yet'}
            action={filtered && <Button onClick={clearFilter}>Clear the filters</Button>}
          >
            {filtered
              ? 'Try a wider period or fewer filters.'
              : 'Every request leaves its evidence here as it runs.'}
          </EmptyState>
        }
      >
        {(run) => <Row run={run} />}
      </KeysetList>
      {dialog === 'sample' && <SampleDialog filter={filter} onClose={close} />}
      {dialog === 'export' && (
        <ExportDialog
          path="/api/v1/evidence/bundle"
          filter={filter}
          what={count.toLowerCase() || 'these runs'}
          onClose={close}
        />
      )}
    </EvidenceFrame>
  );
}
