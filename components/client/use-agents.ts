import { useInfiniteQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Option } from '@/components/ui/field';
import { itemsOf } from '@/components/ui/keyset-list';
import { trpc, type Outputs } from './trpc';

export type ListedAgent = Outputs['agents']['list']['items'][number];

/** Every agent in service, by name, for pickers. A large registry is costly to read, so it is not kept live. */
export function useAgents(): ListedAgent[] {
  const query = useInfiniteQuery(
    trpc.agents.list.infiniteQueryOptions(
      { limit: 500 },
      { getNextPageParam: (page) => page.nextCursor, meta: { live: [] } },
    ),
  );
  const { hasNextPage, isFetching, isError, fetchNextPage } = query;
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [hasNextPage, isFetching, isError, fetchNextPage]);
  return itemsOf(query).sort((a, b) => a.name.localeCompare(b.name));
}

export function useAgentOptions(): Option[] {
  return useAgents().map(({ id, name }) => ({ value: id, label: name }));
}
