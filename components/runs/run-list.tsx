import { useInfiniteQuery } from '@tanstack/react-query';
import { Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button, ButtonLink } from '@/components/ui/button';
import { countOf } from '@/components/ui/format';
import { KeysetList } from '@/components/ui/keyset-list';
import { FillPage } from '@/components/ui/page';
import { EmptyState } from '@/components/ui/states';
import { FilterBar, clearFilters } from './filter-bar';
import { RunColumns, RunRow } from './run-row';
import { queryOf, useRunFilters } from './use-run-filters';

/** `children` is the page's header. */
export function RunList({ children }: { children: ReactNode }): ReactNode {
  const filters = useRunFilters();
  const mayAsk = useCan('runs.start');
  const runs = useInfiniteQuery(
    trpc.runs.list.infiniteQueryOptions(queryOf(filters), {
      getNextPageParam: (page) => page.nextCursor,
    }),
  );
  const total = runs.data?.pages[0]?.total;
  const empty =
    Object.keys(filters).length > 0 ? (
      <EmptyState title="No run matches" action={<Button onClick={clearFilters}>Clear the filters</Button>}>
        Try a wider period or fewer filters.
      </EmptyState>
    ) : (
      <EmptyState
        icon={<Workflow />}
        title="No runs yet"
        action={
          mayAsk && (
            <ButtonLink href="/ask" variant="primary">
              Ask something
            </ButtonLink>
          )
        }
      >
        Each request, from the console or the API, appears here as it starts.
      </EmptyState>
    );
  return (
    <FillPage
      header={
        <>
          {children}
          <FilterBar
            filters={filters}
            count={total ? `${total.more ? 'At least ' : ''}${countOf(total.count, 'run')}` : ''}
          />
        </>
      }
    >
      <RunColumns />
      <KeysetList
        key={JSON.stringify(filters)}
        label="Runs"
        query={runs}
        rowKey={({ id }) => id}
        rowHeight={53}
        empty={empty}
      >
        {(run) => <RunRow run={run} />}
      </KeysetList>
    </FillPage>
  );
}
