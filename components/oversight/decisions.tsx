import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { DecisionRow, VERBS } from '@/components/queue/decision-row';
import { Select } from '@/components/ui/field';
import { KeysetList } from '@/components/ui/keyset-list';
import { optionsOf } from '@/components/ui/options';
import { EmptyState } from '@/components/ui/states';
import { useUrlChoice, useUrlState } from '@/components/ui/use-url-state';
import { useScope } from './scope';
import type { Figures } from './types';

const ONLY = { '': 'Real items and seeds', real: 'Real items', seeds: 'Seeds', late: 'Decided late' };
const ACTIONS = optionsOf(VERBS);

/** The decisions behind the figures. */
export function Decisions({ range, reviewers }: Figures): ReactNode {
  const { queueKey } = useScope();
  const [personId, setPersonId] = useUrlState('person');
  const [only, setOnly] = useUrlChoice('only', ['', 'real', 'seeds', 'late']);
  const [action, setAction] = useUrlChoice('action', ['', ...ACTIONS.map(({ value }) => value)]);
  const query = useInfiniteQuery(
    trpc.oversight.decisions.infiniteQueryOptions(
      {
        ...range,
        queueKey,
        personId: personId || undefined,
        only: only || undefined,
        action: action || undefined,
      },
      { getNextPageParam: (page) => page.nextCursor },
    ),
  );
  return (
    <div className="flex h-[calc(100dvh-15rem)] min-h-112 flex-col overflow-clip rounded-lg border shadow-card">
      <div className="flex flex-wrap gap-2 border-b px-4 py-2 max-md:*:flex-1 max-md:*:basis-36 md:px-6">
        <Select
          aria-label="Reviewer"
          value={personId}
          onChange={setPersonId}
          options={[
            { value: '', label: 'Every reviewer' },
            ...reviewers.map(({ id, name }) => ({ value: id, label: name })),
          ]}
        />
        <Select
          aria-label="Decision"
          value={action}
          onChange={setAction}
          options={[{ value: '', label: 'Any decision' }, ...ACTIONS]}
        />
        <Select aria-label="Items" value={only} onChange={setOnly} options={optionsOf(ONLY)} />
      </div>
      <KeysetList
        label="Decisions"
        query={query}
        rowKey={({ id }) => id}
        rowHeight={61}
        empty={
          <EmptyState title="No decisions match">Loosen a filter, or choose a longer period.</EmptyState>
        }
      >
        {(decision) => <DecisionRow decision={decision} named />}
      </KeysetList>
    </div>
  );
}
