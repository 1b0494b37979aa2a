import { useQuery } from '@tanstack/react-query';
import { HeartPulse } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { HealthBadge } from '@/components/catalog/health-badge';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { HEALTH_STATES } from '@/server/domain/agent-health';
import { describeReason } from '@/server/domain/run-status';

const SHOWN = 50;

export function UnhealthyAgents({ onStop }: { onStop: (agentId: string) => void }): ReactNode {
  const agents = useQuery(trpc.agents.list.queryOptions({ show: 'unhealthy', limit: SHOWN }));
  const stops = useQuery(trpc.policy.stops.queryOptions()).data?.items ?? [];
  return (
    <Card
      flush
      title="Unhealthy agents"
      description={agents.data?.nextCursor && `There are more than the ${SHOWN} shown here.`}
    >
      <Loaded query={agents}>
        {({ items }) => (
          <Table
            label="Unhealthy agents"
            rows={items.toSorted((a, b) => HEALTH_STATES.indexOf(b.health) - HEALTH_STATES.indexOf(a.health))}
            rowKey={({ id }) => id}
            empty={
              <EmptyState compact icon={<HeartPulse />} title="Every agent is healthy">
                One appears here when any of its instances fails calls or misses probes.
              </EmptyState>
            }
            columns={[
              {
                header: 'Agent',
                cell: ({ id, name, teamName }) => (
                  <>
                    <Link href={`/catalog/${id}`} className="font-medium wrap-anywhere hover:underline">
                      {name}
                    </Link>
                    <p className="text-xs text-muted">{teamName}</p>
                  </>
                ),
              },
              { header: 'Health', cell: ({ health }) => <HealthBadge health={health} /> },
              {
                header: 'Healthy instances',
                className: 'max-md:hidden',
                cell: ({ instances }) =>
                  `${instances.filter(({ state }) => state === 'healthy').length} of ${instances.length}`,
              },
              {
                header: 'Last failed call',
                className: 'max-md:hidden',
                cell: ({ id }) => <LastFailure id={id} />,
              },
              {
                header: 'Actions',
                hideHeader: true,
                numeric: true,
                cell: ({ id, name }) => (
                  <Button
                    size="sm"
                    aria-label={`Stop ${name}`}
                    disabledReason={stops.some(({ targetId }) => targetId === id) && 'It is already stopped.'}
                    onClick={() => onStop(id)}
                  >
                    Stop
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function LastFailure({ id }: { id: string }): ReactNode {
  const { data } = useQuery(trpc.agents.get.queryOptions({ id }));
  if (!data?.lastFailure) return data && <span className="text-muted">None</span>;
  return (
    <Link href={`/runs?agentId=${id}`} className="hover:underline">
      {describeReason(data.lastFailure.reason)}{' '}
      <Time at={data.lastFailure.at} relative className="text-muted" />
    </Link>
  );
}
