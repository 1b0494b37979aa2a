import { useMutation, useQuery } from '@tanstack/react-query';
import { CircleCheck, OctagonX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { Stop } from '@/server/domain/stop-switch';
import { SCOPES, useStopTargets } from './stop-targets';

export function StopSwitches(): ReactNode {
  const stops = useQuery(trpc.policy.stops.queryOptions());
  const targets = useStopTargets();
  const [lifting, setLifting] = useState<{ id: string; name: string } | null>(null);
  const nameOf = ({ scope, targetId }: Stop): string =>
    targets[scope].find(({ value }) => value === targetId)?.label ?? targetId ?? 'All calls';
  return (
    <Card flush title="Stop switches in force">
      <Loaded query={stops}>
        {({ items }) => (
          <Table
            label="Stop switches"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <EmptyState compact icon={<CircleCheck />} title="Nothing is stopped">
                Set a switch to contain an agent, a skill, a use case or everything.
              </EmptyState>
            }
            columns={[
              {
                header: 'Stopped',
                cell: (stop) => (
                  <span className="flex flex-wrap items-center gap-x-2 font-medium wrap-anywhere">
                    <Badge tone="danger" icon={<OctagonX />}>
                      {SCOPES[stop.scope]}
                    </Badge>
                    {nameOf(stop)}
                  </span>
                ),
              },
              { header: 'Reason', cell: ({ reason }) => reason, className: 'wrap-anywhere' },
              {
                header: 'Since',
                cell: ({ createdAt }) => <Time at={createdAt} />,
                className: 'whitespace-nowrap max-md:hidden',
              },
              {
                header: 'Actions',
                hideHeader: true,
                numeric: true,
                cell: (stop) => (
                  <Button
                    size="sm"
                    aria-label={`Lift the stop on ${nameOf(stop)}`}
                    onClick={() => setLifting({ id: stop.id, name: nameOf(stop) })}
                  >
                    Lift
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {lifting && <Lift {...lifting} onClose={() => setLifting(null)} />}
    </Card>
  );
}

function Lift({ id, name, onClose }: { id: string; name: string; onClose: () => void }): ReactNode {
  const lift = useMutation(
    trpc.policy.liftStop.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      title={`Lift the stop on “${name}”?`}
      description="New calls go through again. Runs that the switch ended do not start over."
      submitLabel="Lift the stop"
      mutation={lift}
      onClose={onClose}
      onSubmit={() => lift.mutate({ id })}
    />
  );
}
