'use client';

import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { useEffect, useRef, type ReactNode } from 'react';
import { ErrorState, LoadingState } from './states';

/** What `useInfiniteQuery` returns for a procedure that answers `{ items, nextCursor }`. */
interface PagedQuery<T> {
  data: { pages: { items: T[] }[] } | undefined;
  error: unknown;
  hasNextPage: boolean;
  isFetching: boolean;
  fetchNextPage(): unknown;
  refetch(): unknown;
}

interface Props<T> {
  label: string;
  query: PagedQuery<T>;
  rowKey: (item: T) => string;
  /** An estimate: rows are measured. */
  rowHeight: number;
  /** This row is kept in view. */
  selectedKey?: string;
  empty: ReactNode;
  className?: string;
  children: (item: T) => ReactNode;
}

export function itemsOf<T>(query: Pick<PagedQuery<T>, 'data'>): T[] {
  return query.data?.pages.flatMap((page) => page.items) ?? [];
}

/** Draws only the rows in view and fetches the next page near the end. It fills a flex column. */
export function KeysetList<T>(props: Props<T>): ReactNode {
  const { label, query, rowKey, rowHeight, selectedKey, empty, className, children } = props;
  const items = itemsOf(query);
  const keys = items.map(rowKey);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => keys[index] ?? index,
    estimateSize: () => rowHeight,
    overscan: 10,
    useFlushSync: false,
  });
  const rows = virtualizer.getVirtualItems();

  const { hasNextPage, isFetching, error, fetchNextPage } = query;
  const nearEnd = (rows.at(-1)?.index ?? -1) >= items.length - 1;
  useEffect(() => {
    if (nearEnd && hasNextPage && !isFetching && !error) fetchNextPage();
  }, [nearEnd, hasNextPage, isFetching, error, fetchNextPage]);

  const selectedIndex = selectedKey ? keys.indexOf(selectedKey) : -1;
  useEffect(() => {
    if (selectedIndex >= 0) virtualizer.scrollToIndex(selectedIndex);
  }, [selectedIndex, virtualizer]);

  // Nothing is loading until the end is near, and a screen reader must not be told otherwise.
  const unfinished = !query.data || (hasNextPage && (nearEnd || Boolean(error)));
  return (
    <div ref={scroller} className={clsx('min-h-0 flex-1 overflow-y-auto', className)}>
      {items.length > 0 && (
        <ul aria-label={label} className="relative" style={{ height: virtualizer.getTotalSize() }}>
          {rows.map(({ key, index, start }) => (
            <li
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={hasNextPage ? -1 : items.length}
              className="absolute inset-x-0 top-0"
              style={{ transform: `translateY(${start}px)` }}
            >
              {children(items[index] as T)}
            </li>
          ))}
        </ul>
      )}
      {unfinished &&
        (error ? (
          <ErrorState error={error} onRetry={() => query.refetch()} />
        ) : (
          <LoadingState rows={query.data ? 1 : 6} />
        ))}
      {!unfinished && items.length === 0 && empty}
    </div>
  );
}
