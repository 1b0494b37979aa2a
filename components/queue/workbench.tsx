import { useMutation } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { CircleCheck, SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { queryClient, trpc, type Outputs } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { KeysetList, itemsOf } from '@/components/ui/keyset-list';
import { EmptyState, LoadingState } from '@/components/ui/states';
import { useShortcut } from '@/components/ui/use-shortcut';
import { setUrlParams } from '@/components/ui/use-url-state';
import { BatchBar, BatchBox, mayBatch, useBatch } from './batch';
import { makeMove, receiptOf } from './decide/move';
import { Filters, clearFilters } from './filters';
import { ItemPane } from './item/item-pane';
import { QueueRow } from './row';
import { SeedRevealDialog } from './seed-reveal';
import type { Item, Move, Reveal } from './types';
import { useFilter } from './use-filter';
import { useWorklist } from './use-worklist';

type Summary = Outputs['reviews']['summary'];

/** The list by due time, and beside it the item in hand. */
export function Workbench({ summary }: { summary: Summary | undefined }): ReactNode {
  const { query, selectedId, select, step, advance, advancing } = useWorklist(
    summary && summary.you.awayUntil !== null,
  );
  const [reveal, setReveal] = useState<Reveal | null>(null);
  const [receipt, setReceipt] = useState('');
  // It has no key: fetching the whole router again would hold up the next item, and live updates do it anyway.
  const move = useMutation({
    mutationFn: (made: { item: Item; move: Move }) => makeMove(made.item, made.move),
    onSuccess(verdict, made) {
      setReceipt(receiptOf(made.item, made.move, verdict));
      if (verdict.seed) return setReveal(verdict.seed);
      advance(made.move.type !== 'ask');
    },
    onError: (_error, { item }) =>
      queryClient.invalidateQueries(trpc.reviews.get.queryFilter({ id: item.id })),
  });
  const busy = move.isPending || advancing;
  useShortcut('j', 'Next item', () => step(1), { repeat: true, enabled: !busy });
  useShortcut('k', 'Previous item', () => step(-1), { repeat: true, enabled: !busy });

  const batch = useBatch(itemsOf(query), selectedId);
  const waiting = itemsOf(query).length > 0;
  return (
    <div className="flex min-h-0 flex-1">
      <div
        className={clsx(
          'flex min-w-0 flex-col max-lg:flex-1 lg:w-80 lg:border-r xl:w-96',
          selectedId && 'max-lg:hidden',
        )}
      >
        <Filters queues={summary?.queues ?? []} />
        <KeysetList
          label="Open items"
          query={query}
          rowKey={({ id }) => id}
          rowHeight={106}
          selectedKey={selectedId}
          empty={<NothingWaits open={summary?.open ?? 0} />}
        >
          {(row) => (
            <div className="flex">
              <QueueRow
                row={row}
                selected={row.id === selectedId}
                onOpen={() => !move.isPending && select(row.id)}
              />
              {mayBatch(row) && <BatchBox row={row} batch={batch} />}
            </div>
          )}
        </KeysetList>
        <BatchBar batch={batch} />
        <p
          role="status"
          aria-label="Last decision"
          className={clsx(
            'shrink-0 text-xs text-muted',
            receipt && 'flex h-14 items-center border-t pr-4 pl-6',
          )}
        >
          <span className="line-clamp-2 normal-nums wrap-anywhere">{receipt}</span>
        </p>
      </div>
      <div className={clsx('flex min-w-0 flex-1 flex-col', !selectedId && 'justify-center max-lg:hidden')}>
        {selectedId ? (
          <ItemPane
            key={selectedId}
            id={selectedId}
            busy={busy}
            advancing={advancing}
            receipt={receipt}
            onMove={(item, made) => move.mutate({ item, move: made })}
            onLeave={() => select('')}
          />
        ) : advancing || !query.data ? (
          <LoadingState />
        ) : waiting ? (
          <EmptyState
            title="No item is open"
            action={
              <Button variant="primary" shortcut="j" onClick={() => step(1)}>
                Open the first item
              </Button>
            }
          >
            Opening an item holds it for you, so that nobody else works on it.
          </EmptyState>
        ) : (
          <EmptyState icon={<CircleCheck />} title="All clear">
            New items appear in the list as they arrive.
          </EmptyState>
        )}
      </div>
      {reveal && (
        <SeedRevealDialog
          reveal={reveal}
          onClose={() => {
            setReveal(null);
            advance(true);
          }}
        />
      )}
    </div>
  );
}

function NothingWaits({ open }: Pick<Summary, 'open'>): ReactNode {
  const { view, filter } = useFilter();
  if (Object.values(filter).some(Boolean)) {
    return (
      <EmptyState
        icon={<SearchX />}
        title="Nothing matches"
        action={<Button onClick={clearFilters}>Clear filters</Button>}
      >
        No open item passes these filters.
      </EmptyState>
    );
  }
  const others = open > 0 && view !== 'all';
  return (
    <EmptyState
      title="Nothing waits for you"
      action={others && <Button onClick={() => setUrlParams({ view: 'all' })}>Show everything open</Button>}
    >
      {others ? 'Your queues hold other items.' : 'You get a notice when an action needs a decision.'}
    </EmptyState>
  );
}
