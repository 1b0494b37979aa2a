import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { formatCount } from '@/components/ui/format';
import { KeysetList } from '@/components/ui/keyset-list';
import { Link } from '@/components/ui/link';
import { EmptyState } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { MEASURES, rollbackPath } from '@/server/domain/release';
import { listOf } from '@/server/domain/words';
import { StandingBadge, summaryOf, type Release } from './standing';

export type Rollback = Outputs['releases']['rollbacks']['items'][number];

function Row({ release }: { release: Release }): ReactNode {
  const { id, name, standing, authorName, createdAt } = release;
  return (
    <div className="relative flex min-h-13 items-center gap-4 border-b px-4 py-1.5 hover:bg-subtle">
      <div className="grid min-w-0 flex-1">
        <Link href={`/releases/${id}`} className="truncate font-medium after:absolute after:inset-0">
          Release {id}
          {name && ` · ${name}`}
        </Link>
        <span className="truncate text-xs text-muted">{summaryOf(release)}</span>
      </div>
      <StandingBadge standing={standing} />
      <span className="w-40 truncate text-muted max-md:hidden">{authorName}</span>
      <span className="w-24 text-right text-muted max-md:hidden">
        {createdAt && <Time at={createdAt} relative />}
      </span>
    </div>
  );
}

export function History(): ReactNode {
  const query = useInfiniteQuery(
    trpc.releases.list.infiniteQueryOptions({}, { getNextPageParam: (page) => page.nextCursor }),
  );
  return (
    <Card flush className="flex max-h-[70dvh] flex-col">
      <KeysetList label="Releases" query={query} rowKey={({ id }) => String(id)} rowHeight={53} empty={null}>
        {(release) => <Row release={release} />}
      </KeysetList>
    </Card>
  );
}

export const undoneBy = ({ firstId, lastId }: Rollback): string =>
  firstId === lastId ? `Release ${lastId}` : `Releases ${firstId} to ${lastId}`;

export const whyOf = ({ reason, measures }: Rollback): string =>
  reason ??
  `Its canary was worse on ${listOf(measures.map((measure) => MEASURES[measure][0].toLowerCase()))}.`;

export function WorkBadge({ effects, unsigned }: Rollback): ReactNode {
  if (unsigned > 0) return <Badge tone="warn">{formatCount(unsigned)} to sign off</Badge>;
  return effects > 0 ? <Badge tone="ok">Signed off</Badge> : <Badge>No effects</Badge>;
}

export function Rollbacks({ items }: { items: Rollback[] }): ReactNode {
  return (
    <Card flush>
      <Table
        label="Rollbacks"
        rows={items}
        rowKey={({ id }) => id}
        empty={
          <EmptyState title="Nothing has been rolled back">
            To restore an earlier combination, open its release under History.
          </EmptyState>
        }
        columns={[
          {
            header: 'Rolled back',
            cell: (rollback) => (
              <>
                <Link className="link font-medium" href={rollbackPath(rollback.id)}>
                  {undoneBy(rollback)}
                  {rollback.name && ` · ${rollback.name}`}
                </Link>
                <p className="text-xs text-muted wrap-anywhere">{whyOf(rollback)}</p>
              </>
            ),
          },
          { header: 'By', className: 'max-md:hidden', cell: ({ authorName }) => authorName },
          {
            header: 'When',
            className: 'max-md:hidden',
            cell: ({ createdAt }) => <Time at={createdAt} relative />,
          },
          { header: 'Effects', cell: (rollback) => <WorkBadge {...rollback} /> },
        ]}
      />
    </Card>
  );
}
