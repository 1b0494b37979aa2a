'use client';

import { useInfiniteQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { PeriodFilter } from '@/components/runs/period-filter';
import { Arguments } from '@/components/ui/arguments';
import { Select } from '@/components/ui/field';
import { KeysetList } from '@/components/ui/keyset-list';
import { optionsOf } from '@/components/ui/options';
import { GUTTER } from '@/components/ui/page';
import { EmptyState } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { useUrlChoice } from '@/components/ui/use-url-state';
import { labelOf } from '@/server/domain/fields';
import { EvidenceFrame } from '../frame';
import { useFilter } from '../search/use-filter';

const KINDS = {
  all: 'All activity',
  changes: 'Changes',
  sign_ins: 'Sign-ins',
  denials: 'Denials',
  reads: 'Reads of content',
  exports: 'Exports',
  tool_calls: 'Tool calls outside runs',
};

function Entry({ entry }: { entry: Outputs['evidence']['activity']['items'][number] }): ReactNode {
  const { type, at, actorName, roles, about, data } = entry;
  const { runIds, ...rest } = data;
  return (
    <details className={clsx('border-b', GUTTER)}>
      <summary className="flex min-h-10 cursor-pointer flex-wrap items-center gap-x-4 py-1.5">
        <span className="min-w-0 flex-1 basis-64 wrap-anywhere">
          <span className="font-medium">{labelOf(type.replaceAll('.', '_'))}</span>
          {about && about !== actorName && <span className="text-muted"> · {about}</span>}
        </span>
        <span className="truncate md:w-64">
          {actorName} <span className="text-xs text-muted">{roles.join(', ')}</span>
        </span>
        <Time at={at} seconds className="text-muted md:w-48 md:text-right" />
      </summary>
      <div className="grid max-w-3xl grid-cols-1 pb-3">
        {Array.isArray(runIds) ? (
          runIds.map((id: string) => (
            <Link key={id} href={`/evidence/runs/${id}`} prefetch={false} className="link py-0.5">
              Run {id}
            </Link>
          ))
        ) : (
          <Arguments value={rest} />
        )}
      </div>
    </details>
  );
}

export function Activity(): ReactNode {
  const [kind, setKind] = useUrlChoice('kind', [
    'all',
    'changes',
    'sign_ins',
    'denials',
    'reads',
    'exports',
    'tool_calls',
  ]);
  const { from, to } = useFilter();
  const asked = { from, to, kind: kind === 'all' ? undefined : kind };
  const query = useInfiniteQuery(
    trpc.evidence.activity.infiniteQueryOptions(asked, { getNextPageParam: (page) => page.nextCursor }),
  );
  return (
    <EvidenceFrame
      description="Who changed, read, exported or was refused what. These are sealed like every other event."
      toolbar={
        <div role="search" aria-label="Filters" className="flex flex-wrap gap-2">
          <Select
            aria-label="Kind"
            className="w-44"
            value={kind}
            onChange={setKind}
            options={optionsOf(KINDS)}
          />
          <PeriodFilter from={from} to={to} />
        </div>
      }
    >
      <KeysetList
        key={JSON.stringify(asked)}
        label="Activity"
        query={query}
        rowKey={({ id }) => id}
        rowHeight={41}
        empty={<EmptyState title="No such activity">Try a wider period or another kind.</EmptyState>}
      >
        {(entry) => <Entry entry={entry} />}
      </KeysetList>
    </EvidenceFrame>
  );
}
