import {
  keepPreviousData,
  useInfiniteQuery,
  useMutation,
  type InfiniteData,
  type UseInfiniteQueryResult,
} from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef } from 'react';
import { api, queryClient, trpc, type Outputs } from '@/components/client/trpc';
import { itemsOf } from '@/components/ui/keyset-list';
import { useFilter } from './use-filter';
import { inTurn } from './use-lease';
import { useSelection } from './use-selection';

type Pages = InfiniteData<Outputs['reviews']['list']>;

/** As many as the server takes. */
const MAX_SKIPPED = 200;
/** The item in hand is fetched and claimed first. */
const READ_AHEAD_MS = 200;

/** Whether the list and the item are side by side. */
const isSplit = (): boolean => window.matchMedia('(min-width: 64rem)').matches;

interface Worklist {
  query: UseInfiniteQueryResult<Pages, unknown>;
  selectedId: string;
  select(id: string): void;
  /** Opens the row this many places down. */
  step(by: 1 | -1): void;
  /** Leaves the open item for the one that is due soonest. `done` takes it off the reviewer's list at once. */
  advance(done: boolean): void;
  advancing: boolean;
}

/** The list of items, and the reviewer's way through it. */
export function useWorklist(away: boolean | undefined): Worklist {
  const { view, filter } = useFilter();
  const input = { view, ...filter };
  const query = useInfiniteQuery(
    trpc.reviews.list.infiniteQueryOptions(input, {
      getNextPageParam: (page) => page.nextCursor,
      placeholderData: keepPreviousData,
    }),
  );
  const rows = itemsOf(query);
  const [selectedId, setSelected] = useSelection();
  const index = rows.findIndex((row) => row.id === selectedId);
  /** Items that were opened and left. They come round again once nothing else is waiting. */
  const skipped = useRef(new Set<string>());

  /** The reviewer has picked an item since the next one was asked for, and their pick stands. */
  const picked = useRef(false);

  function select(id: string): void {
    picked.current = true;
    if (selectedId) skipped.current.add(selectedId);
    skipped.current.delete(id);
    // On a phone, Back returns from the item to the list.
    setSelected(id, selectedId || isSplit() ? 'replace' : 'push');
  }

  const next = useMutation({
    async mutationFn(leaving: string) {
      const claim = async (passed: string[]): Promise<Outputs['reviews']['next']> =>
        inTurn(() =>
          api.reviews.next.mutate({
            ...filter,
            skipIds: [...passed, leaving].filter(Boolean).slice(-MAX_SKIPPED),
          }),
        );
      const { item } = await claim([...skipped.current]);
      if (item || skipped.current.size === 0) return item;
      skipped.current.clear();
      return (await claim([])).item;
    },
    onSettled(item, _error, leaving) {
      if (item) queryClient.setQueryData(trpc.reviews.get.queryKey({ id: item.id }), item);
      if (leaving) queryClient.removeQueries(trpc.reviews.get.queryFilter({ id: leaving }));
      if (!picked.current) setSelected(item?.id ?? '');
    },
  });

  // The first item opens on arrival only. Later, it would start the clock for someone who has walked off.
  const arrived = useRef(false);
  const arrive = useEffectEvent(() => {
    if (!arrived.current && !selectedId && !away && view === 'workable' && isSplit()) next.mutate('');
    arrived.current = true;
  });
  const ready = away !== undefined;
  useEffect(() => {
    if (ready) arrive();
  }, [ready]);

  // Reading ahead claims nothing, so the review time still starts when an item is shown.
  const followingId = index >= 0 ? rows[index + 1]?.id : undefined;
  const likelyId = rows.find(
    ({ id, blocked, awaitingReply }) =>
      id !== selectedId && !blocked && !awaitingReply && !skipped.current.has(id),
  )?.id;
  useEffect(() => {
    if (!selectedId) return;
    const timer = setTimeout(() => {
      for (const id of new Set([likelyId, followingId]))
        if (id) void queryClient.prefetchQuery(trpc.reviews.get.queryOptions({ id }));
    }, READ_AHEAD_MS);
    return () => clearTimeout(timer);
  }, [selectedId, likelyId, followingId]);

  return {
    query,
    selectedId,
    select,
    step(by) {
      const row = rows[index < 0 ? 0 : index + by];
      if (row) select(row.id);
    },
    advance(done) {
      if (done && view !== 'all') {
        queryClient.setQueryData(
          trpc.reviews.list.infiniteQueryKey(input),
          (data) =>
            data && {
              ...data,
              pages: data.pages.map((page) => ({
                ...page,
                items: page.items.filter(({ id }) => id !== selectedId),
              })),
            },
        );
      }
      if (view === 'mine') return setSelected(rows.find((row) => row.id !== selectedId)?.id ?? '');
      picked.current = false;
      next.mutate(selectedId);
      // The server nearly always picks this one, so it is shown while the claim is on its way.
      if (likelyId && queryClient.getQueryData(trpc.reviews.get.queryKey({ id: likelyId })))
        setSelected(likelyId);
    },
    advancing: next.isPending,
  };
}
