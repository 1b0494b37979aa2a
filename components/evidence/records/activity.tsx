'use client';

import { useInfiniteQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { PeriodFilter } from '@/components/runs/period-filter';
import { Arguments } from '@/components/ui/arguments';
import { Select } from '@/components/ui/field';
import { countOf } from '@/components/ui/format';
import { KeysetList } from '@/components/ui/keyset-list';
import { Link } from '@/components/ui/link';
import { optionsOf } from '@/components/ui/options';
import { GUTTER } from '@/components/ui/page';
import { EmptyState } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { useUrlChoice } from '@/components/ui/use-url-state';
import { labelOf } from '@/server/domain/fields';
import { EvidenceFrame } from '../frame';
import { useFilter } from '../search/use-filter';
import { withNames } from './with-names';

const KINDS = {
  all: 'All activity',
  changes: 'Changes',
  sign_ins: 'Sign-ins',
  denials: 'Denials',
  reads: 'Reads of content',
  exports: 'Exports',
  tool_calls: 'Tool calls outside runs',
};

type Item = Outputs['evidence']['activity']['items'][number];

/** What an entry concerns, where that has no name of its own. */
function scopeOf({ runId, runIds, reviewIds, runs, operation }: Item['data']): string | undefined {
  if (Array.isArray(runIds)) return countOf(runIds.length, 'run');
  if (Array.isArray(reviewIds)) return countOf(reviewIds.length, 'review');
  if (typeof runs === 'number') return countOf(runs, 'run');
  if (typeof operation === 'string') return operation;
  return runId ? countOf(1, 'run') : undefined;
}

function Entry({ entry }: { entry: Item }): ReactNode {
  const { type, at, actorName, roles, about, data } = entry;
  const { runId, runIds, ...rest } = data;
  const names = new Map(Object.entries(entry.names));
  const runs = [runId, runIds].flat().filter((id) => typeof id === 'string');
  const subject = about && about !== actorName ? about : scopeOf(data);
  return (
    <details className="group border-b">
      <summary
        className={clsx(
          'flex min-h-10 cursor-pointer flex-wrap items-center gap-x-4 py-1.5 -outline-offset-2 hover:bg-subtle',
          GUTTER,
        )}
      >
        <span className="flex min-w-0 flex-1 basis-64 items-center gap-1.5 wrap-anywhere">
          <ChevronRight className="text-muted group-open:rotate-90" />
          <span>
            <span className="font-medium">{labelOf(type)}</span>
            {subject && <span className="text-muted"> · {subject}</span>}
          </span>
        </span>
        <span className="truncate max-md:w-full max-md:pl-5.5 md:w-72">
          {actorName} {roles.length > 0 && <span className="text-xs text-muted">as {roles.join(', ')}</span>}
        </span>
        <Time at={at} seconds className="text-muted max-md:pl-5.5 max-md:text-xs md:w-48 md:text-right" />
      </summary>
      <div className={clsx('ml-5.5 grid max-w-3xl grid-cols-1 gap-1 pt-1 pb-3', GUTTER)}>
        {runs.map((id) => (
          <Link key={id} href={`/evidence/runs/${id}`} className="link w-fit py-0.5">
            {names.get(id) ?? `Run ${id}`}
          </Link>
        ))}
        {(runs.length === 0 || Object.keys(rest).length > 0) && (
          <Arguments value={withNames(rest, names)} json={rest} />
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
