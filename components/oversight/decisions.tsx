import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { DecisionRow, VERBS } from '@/components/queue/decision-row';
import { Select } from '@/components/ui/field';
import { FilterChip } from '@/components/ui/filter-chip';
import { KeysetList } from '@/components/ui/keyset-list';
import { optionsOf } from '@/components/ui/options';
import { EmptyState } from '@/components/ui/states';
import { useUrlChoice, useUrlState } from '@/components/ui/use-url-state';
import { REASON_CODES, reasonCodeSchema } from '@/server/domain/review';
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
  const [agentId] = useUrlState('agent');
  const [reason] = useUrlChoice('reason', ['', ...reasonCodeSchema.options]);
  const agentName = useQuery(
    trpc.oversight.backlog.queryOptions(undefined, { enabled: agentId !== '' }),
  ).data?.items.find((item) => item.agentId === agentId)?.agentName;
  const filtered = [queueKey, personId, only, action, agentId, reason].some(Boolean);
  const query = useInfiniteQuery(
    trpc.oversight.decisions.infiniteQueryOptions(
      {
        ...range,
        queueKey,
        personId: personId || undefined,
        only: only || undefined,
        action: action || undefined,
        agentId: agentId || undefined,
        reason: reason || undefined,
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
        {agentId && <FilterChip label={agentName ?? 'One agent'} clears={['agent']} />}
        {reason && <FilterChip label={REASON_CODES[reason]} clears={['reason']} />}
      </div>
      <KeysetList
        label="Decisions"
        query={query}
        rowKey={({ id }) => id}
        rowHeight={61}
        empty={
          filtered ? (
            <EmptyState title="No decisions match">Loosen a filter, or choose a longer period.</EmptyState>
          ) : (
            <EmptyState title="No decisions in these days">
              Each decision made in a queue is listed here, once its item has closed.
            </EmptyState>
          )
        }
      >
        {(decision) => <DecisionRow decision={decision} named />}
      </KeysetList>
    </div>
  );
}
