import { useInfiniteQuery } from '@tanstack/react-query';
import { HeartPulse } from 'lucide-react';
import type { ReactNode } from 'react';
import { HealthBadge } from '@/components/catalog/health-badge';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { itemsOf } from '@/components/ui/keyset-list';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table, type Column } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { HEALTH_CAUSES } from '@/server/domain/agent-health';
import { labelOf } from '@/server/domain/fields';
import type { Agent } from '../types';
import { instancesOf } from './instances';

type Entry = Outputs['agents']['history']['items'][number];

const CHANGES: Record<string, string> = {
  'agent.registered': 'Registered it',
  'agent.reregistered': 'Registered a card for it again',
  'agent.identity_set': 'Changed its identity tokens',
  'agent.announced': 'Announced an instance',
  'agent.updated': 'Changed its owner, audience or data domains',
  'agent.reworded': 'Took a new description from its card',
  'agent.change_found': 'Held a changed card for the owner',
  'agent.change_accepted': 'Accepted a changed card',
  'agent.change_declined': 'Declined a changed card',
  'agent.credential_set': 'Set a credential',
  'agent.credential_removed': 'Removed a credential',
  'skill.updated': 'Changed a skill’s terms',
  'instance.added': 'Added an instance',
  'instance.removed': 'Removed an instance',
};

const STATUS_VERBS = { active: 'Restored', deprecated: 'Deprecated', retired: 'Retired' };

interface Props {
  id: string;
  of: 'breaker' | 'changes';
  title: string;
  columns: Column<Entry>[];
  empty?: ReactNode;
}

function History({ id, of, title, columns, empty }: Props): ReactNode {
  const query = useInfiniteQuery(
    trpc.agents.history.infiniteQueryOptions({ id, of }, { getNextPageParam: (page) => page.nextCursor }),
  );
  const when: Column<Entry> = {
    header: 'When',
    className: 'md:w-48 md:whitespace-nowrap',
    cell: ({ at }) => <Time at={at} seconds />,
  };
  return (
    <Card flush title={title}>
      <Loaded query={query}>
        {() => (
          <Table
            label={title}
            rows={itemsOf(query)}
            rowKey={({ seq }) => seq}
            columns={[when, ...columns]}
            empty={empty}
          />
        )}
      </Loaded>
      {query.hasNextPage && (
        <div className="border-t px-4 py-2">
          <Button size="sm" busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
            Show earlier
          </Button>
        </div>
      )}
    </Card>
  );
}

function describeMove({ move }: Entry): ReactNode {
  if (!move) return null;
  const { cause, failed = 0, throttled = 0, succeeded = 0 } = move;
  const counts =
    cause === 'calls_failed' && ` ${failed + throttled} of the last ${failed + throttled + succeeded} did.`;
  return (
    <>
      {HEALTH_CAUSES[cause]}
      {counts}
    </>
  );
}

export function BreakerHistory({ agent }: { agent: Agent }): ReactNode {
  const names = new Map(instancesOf(agent.versions).map(({ id, name }) => [id, name]));
  return (
    <History
      id={agent.id}
      of="breaker"
      title="Breaker history"
      empty={
        <EmptyState icon={<HeartPulse />} title="The breaker has never moved">
          When calls keep failing or probes go unanswered, it shows here.
        </EmptyState>
      }
      columns={[
        { header: 'Became', cell: ({ move }) => move && <HealthBadge health={move.to} /> },
        { header: 'Why', cell: describeMove },
        {
          header: 'Instance',
          className: 'wrap-anywhere max-md:hidden',
          cell: ({ move }) => names.get(move?.instanceId ?? '') ?? 'One since removed',
        },
      ]}
    />
  );
}

function describeChange({ type, statusChange }: Entry, { versions }: Agent): string {
  if (!statusChange) return CHANGES[type] ?? labelOf(type);
  const names = versions
    .filter(({ id }) => statusChange.versionIds.includes(id))
    .map(({ version }) => version);
  const which =
    names.length === 0 ? 'the agent' : `${names.length > 1 ? 'versions' : 'version'} ${names.join(', ')}`;
  return `${STATUS_VERBS[statusChange.status]} ${which}`;
}

export function ChangeHistory({ agent }: { agent: Agent }): ReactNode {
  return (
    <History
      id={agent.id}
      of="changes"
      title="Changes"
      columns={[
        { header: 'Who', cell: ({ actorName }) => actorName },
        { header: 'What', cell: (entry) => describeChange(entry, agent) },
      ]}
    />
  );
}
