import { useMutation } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { HealthBadge } from '@/components/catalog/health-badge';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { countOf, formatDuration, formatPercent } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { EmptyState } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { describeReason } from '@/server/domain/run-status';
import { describeProtocol } from '../protocol';
import type { Agent, Instance, Version } from '../types';
import { inService } from './versions';

type Row = Instance & { name: string; version: Version };

/** Those who only use an agent are not shown its addresses. */
export function instancesOf(versions: Version[]): Row[] {
  return versions.flatMap((version) =>
    version.instances.map((instance, index) => ({
      ...instance,
      version,
      name: instance.endpoint ?? `Instance ${index + 1}`,
    })),
  );
}

function Probe({ state, serverless, probedAt, missedProbes, goodProbes, probeError }: Instance): ReactNode {
  if (serverless && state !== 'open') return <span className="text-muted">Serverless, so not probed</span>;
  if (!probedAt) return <span className="text-muted">Not probed yet</span>;
  return (
    <>
      {missedProbes > 0 ? `Missed ${missedProbes} in a row` : 'Answered'}, <Time at={probedAt} relative />
      <p className="text-xs text-muted">
        {probeError ?? (state === 'open' && `${countOf(goodProbes, 'good probe')} towards a trial`)}
      </p>
    </>
  );
}

function describeVitals({ vitals }: Instance): string {
  const { latencyMs, errorRate, freeCapacity } = vitals ?? {};
  const parts = [
    latencyMs !== undefined && formatDuration(latencyMs),
    errorRate !== undefined && `${formatPercent(errorRate)} errors`,
    freeCapacity !== undefined && `room for ${countOf(freeCapacity, 'call')}`,
  ];
  return parts.filter(Boolean).join(', ') || '–';
}

function AddInstance({ agent, onClose }: { agent: Agent; onClose: () => void }): ReactNode {
  const add = useMutation(
    trpc.agents.addInstance.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      title="Add an instance"
      description="It takes calls at once. On another origin it needs a credential of its own."
      submitLabel="Add instance"
      mutation={add}
      onClose={onClose}
      onSubmit={(form) =>
        add.mutate({
          id: agent.id,
          versionId: textOf(form, 'version'),
          endpoint: textOf(form, 'endpoint'),
          serverless: form.has('serverless'),
        })
      }
    >
      <Field label="Endpoint">
        <Input name="endpoint" type="url" required />
      </Field>
      <Field label="Version that it serves">
        <Select
          name="version"
          options={inService(agent).map(({ id, version }) => ({ value: id, label: version }))}
        />
      </Field>
      <Checkbox
        name="serverless"
        label="Serverless"
        hint="It is not probed, because a probe would wake it."
      />
    </FormDialog>
  );
}

function RemoveInstance({ id, row, onClose }: { id: string; row: Row; onClose: () => void }): ReactNode {
  const remove = useMutation(
    trpc.agents.removeInstance.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      danger
      title={`Remove ${row.name}?`}
      description="It gets no more calls, and tasks that it has begun can no longer be followed."
      submitLabel="Remove instance"
      mutation={remove}
      onClose={onClose}
      onSubmit={() => remove.mutate({ id, instanceId: row.id })}
    />
  );
}

export function Instances({ agent }: { agent: Agent }): ReactNode {
  const { id, lastFailure, mayManage } = agent;
  const rows = instancesOf(inService(agent));
  const [dialog, setDialog] = useState<Row | 'add' | null>(null);
  const readmit = useMutation(trpc.agents.readmit.mutationOptions());
  const close = (): void => setDialog(null);
  const actionsOf = (row: Row): ReactNode => (
    <div className="flex flex-wrap justify-end gap-2">
      {row.state === 'open' && (
        <Button size="sm" busy={readmit.isPending} onClick={() => readmit.mutate({ id, instanceId: row.id })}>
          Start a trial now
        </Button>
      )}
      {row.version.instances.length > 1 && (
        <Button size="sm" aria-label={`Remove ${row.name}`} onClick={() => setDialog(row)}>
          Remove
        </Button>
      )}
    </div>
  );

  return (
    <>
      {lastFailure && (
        <Callout
          action={
            <Link className="link" href={`/runs?agentId=${id}`}>
              Its runs
            </Link>
          }
        >
          Last failure <Time at={lastFailure.at} relative />. {describeReason(lastFailure.reason)}
        </Callout>
      )}
      <Card
        flush
        title="Instances"
        actions={
          mayManage &&
          rows.length > 0 && (
            <Button icon={<Plus />} onClick={() => setDialog('add')}>
              Add an instance
            </Button>
          )
        }
      >
        <Table
          label="Instances"
          rows={rows}
          rowKey={(row) => row.id}
          empty={
            <EmptyState title="Nothing in service">Restore a version, or add one, under Versions.</EmptyState>
          }
          columns={[
            {
              header: 'Instance',
              className: 'min-w-28 wrap-anywhere md:min-w-48',
              cell: ({ name, version, ...wire }) => (
                <>
                  <p className="font-medium">{name}</p>
                  <p className="text-xs text-muted">
                    Version {version.version} · {describeProtocol(wire)}
                  </p>
                </>
              ),
            },
            { header: 'Health', cell: ({ state }) => <HealthBadge health={state} /> },
            { header: 'Last probe', className: 'md:min-w-40', cell: (row) => <Probe {...row} /> },
            { header: 'It reports', className: 'max-md:hidden', cell: describeVitals },
            { header: 'Actions', hideHeader: true, cell: (row) => mayManage && actionsOf(row) },
          ]}
        />
      </Card>
      {dialog === 'add' ? (
        <AddInstance agent={agent} onClose={close} />
      ) : (
        dialog && <RemoveInstance id={id} row={dialog} onClose={close} />
      )}
    </>
  );
}
