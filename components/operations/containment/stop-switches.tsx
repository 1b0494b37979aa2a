import { useMutation, useQuery } from '@tanstack/react-query';
import { CircleCheck, History, OctagonX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table, type Column } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { SCOPES } from './scopes';

type Switch = Outputs['policy']['stops']['items'][number];

function Said({
  reason,
  by,
  at,
}: {
  reason: string | null;
  by: string | null;
  at: string | null;
}): ReactNode {
  return (
    <>
      <p className="wrap-anywhere">{reason}</p>
      <p className="text-xs text-muted">
        {by && `${by}, `}
        {at && <Time at={at} />}
      </p>
    </>
  );
}

const COLUMNS: Column<Switch>[] = [
  {
    header: 'Switch',
    cell: ({ scope, name, liftedAt }) => (
      <span className="flex flex-wrap items-center gap-x-2 font-medium wrap-anywhere">
        <Badge tone={liftedAt ? 'neutral' : 'danger'} icon={<OctagonX />}>
          {SCOPES[scope].badge}
        </Badge>
        {name}
      </span>
    ),
  },
  {
    header: 'Set for',
    cell: ({ reason, setBy, createdAt }) => <Said reason={reason} by={setBy} at={createdAt} />,
  },
];

export function StopSwitches(): ReactNode {
  const stops = useQuery(trpc.policy.stops.queryOptions());
  const [lifting, setLifting] = useState<Switch | null>(null);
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
                Set a switch to contain an agent, a tool, a model, a source, a use case or everything.
              </EmptyState>
            }
            columns={[
              ...COLUMNS,
              {
                header: 'Actions',
                hideHeader: true,
                numeric: true,
                cell: (stop) => (
                  <Button
                    size="sm"
                    aria-label={`Lift the stop on ${stop.name}`}
                    onClick={() => setLifting(stop)}
                  >
                    Lift
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {lifting && <Lift stop={lifting} onClose={() => setLifting(null)} />}
    </Card>
  );
}

function Lift({ stop: { id, name }, onClose }: { stop: Switch; onClose: () => void }): ReactNode {
  const lift = useMutation(
    trpc.policy.liftStop.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      title={`Lift the stop on “${name}”?`}
      description="New calls go through as before. Runs that the switch ended do not start over."
      submitLabel="Lift the stop"
      mutation={lift}
      onClose={onClose}
      onSubmit={(form) => lift.mutate({ id, reason: textOf(form, 'reason').trim() || undefined })}
    >
      <Field label="What has changed" optional>
        <Input name="reason" maxLength={500} />
      </Field>
    </FormDialog>
  );
}

export function LiftedSwitches(): ReactNode {
  const stops = useQuery(trpc.policy.liftedStops.queryOptions());
  return (
    <Card flush title="Lifted">
      <Loaded query={stops}>
        {({ items }) => (
          <Table
            label="Lifted switches"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <EmptyState compact icon={<History />} title="No switch has been lifted">
                Each stays here, and in the evidence, with who set it and why.
              </EmptyState>
            }
            columns={[
              ...COLUMNS,
              {
                header: 'Lifted for',
                cell: ({ liftedFor, liftedBy, liftedAt }) => (
                  <Said reason={liftedFor} by={liftedBy} at={liftedAt} />
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
