import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { KeysetList, itemsOf } from '@/components/ui/keyset-list';
import { EmptyState } from '@/components/ui/states';
import { DecisionRow } from './decision-row';

const EXECUTING_POLL_MS = 1500;

export function MyDecisions(): ReactNode {
  const query = useInfiniteQuery(
    trpc.reviews.myDecisions.infiniteQueryOptions(
      {},
      {
        getNextPageParam: (page) => page.nextCursor,
        // A reviewer gets no live updates of other people's runs.
        refetchInterval: ({ state }) =>
          itemsOf(state).some(({ execution }) => execution === 'pending') && EXECUTING_POLL_MS,
      },
    ),
  );
  return (
    <KeysetList
      label="My decisions"
      query={query}
      rowKey={({ id }) => id}
      rowHeight={61}
      empty={
        <EmptyState title="No decisions yet">
          Each item that you decide is listed here, with whether it executed.
        </EmptyState>
      }
    >
      {(decision) => <DecisionRow decision={decision} />}
    </KeysetList>
  );
}
