import { useMutation } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { countOf, formatDuration } from '@/components/ui/format';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { toast } from '@/components/ui/toast';
import { NewUpstream, SelfHosted } from './connect';
import type { Overview, Upstream } from './types';

interface DialogProps {
  upstream: Upstream;
  onClose: () => void;
}

function EditUpstream({ upstream, onClose }: DialogProps): ReactNode {
  const change = useMutation(
    trpc.models.changeUpstream.mutationOptions({
      meta: { inlineError: true },
      gcTime: 0,
      onSuccess: onClose,
    }),
  );
  const submit = (form: FormData): void =>
    change.mutate({
      id: upstream.id,
      name: textOf(form, 'name'),
      baseUrl: textOf(form, 'baseUrl'),
      key: textOf(form, 'key').trim() || undefined,
      selfHosted: form.has('selfHosted'),
    });
  return (
    <FormDialog
      title={`Edit ${upstream.name}`}
      submitLabel="Save"
      mutation={change}
      onClose={onClose}
      onSubmit={submit}
    >
      <Field label="Name">
        <Input name="name" defaultValue={upstream.name} maxLength={100} required />
      </Field>
      <Field label="Address">
        <Input name="baseUrl" type="url" defaultValue={upstream.baseUrl} required />
      </Field>
      <Field label="Provider key" optional hint={upstream.hasKey && 'Leave it empty to keep the stored key.'}>
        <Input name="key" type="password" autoComplete="off" />
      </Field>
      <SelfHosted checked={upstream.selfHosted} />
    </FormDialog>
  );
}

function RemoveUpstream({ upstream: { id, name }, onClose }: DialogProps): ReactNode {
  const remove = useMutation(
    trpc.models.removeUpstream.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <FormDialog
      danger
      title={`Remove ${name}?`}
      description="Its key and prices are deleted. What was spent with it stays on record."
      submitLabel="Remove upstream"
      mutation={remove}
      onClose={onClose}
      onSubmit={() => remove.mutate({ id })}
    />
  );
}

function Actions({ upstream }: { upstream: Upstream }): ReactNode {
  const { id, name } = upstream;
  const [dialog, setDialog] = useState<'edit' | 'remove' | null>(null);
  const test = useMutation(
    trpc.models.testUpstream.mutationOptions({
      onSuccess: ({ error, latencyMs, models }) =>
        error
          ? toast(error, 'danger')
          : toast(
              `${name} answered in ${formatDuration(latencyMs)} with ${countOf(models.length, 'model')}.`,
            ),
    }),
  );
  const props = { upstream, onClose: () => setDialog(null) };
  return (
    <div className="flex flex-wrap justify-end gap-1.5">
      <Button size="sm" aria-label={`Test ${name}`} busy={test.isPending} onClick={() => test.mutate({ id })}>
        Test
      </Button>
      <Button size="sm" aria-label={`Edit ${name}`} onClick={() => setDialog('edit')}>
        Edit
      </Button>
      <Button
        size="sm"
        variant="ghost"
        icon={<Trash2 />}
        aria-label={`Remove ${name}`}
        onClick={() => setDialog('remove')}
      />
      {dialog === 'edit' && <EditUpstream {...props} />}
      {dialog === 'remove' && <RemoveUpstream {...props} />}
    </div>
  );
}

function LastTest({ testError, testedAt }: Upstream): ReactNode {
  return (
    <>
      <p className="flex flex-wrap items-center gap-x-2">
        <Badge tone={testError ? 'danger' : 'ok'} icon={testError ? <CircleAlert /> : <CircleCheck />}>
          {testError ? 'Failed' : 'Connected'}
        </Badge>
        {testedAt && <Time relative at={testedAt} className="text-xs text-muted" />}
      </p>
      {testError && <p className="mt-1 max-w-sm text-xs text-muted wrap-anywhere">{testError}</p>}
    </>
  );
}

export function Upstreams({ upstreams }: Overview): ReactNode {
  const [adding, setAdding] = useState(false);
  return (
    <Card
      flush
      title="Upstreams"
      description="The servers that models are reached at. Agents never see their keys."
      actions={
        <Button icon={<Plus />} onClick={() => setAdding(true)}>
          New upstream
        </Button>
      }
    >
      <Table
        label="Upstreams"
        rows={upstreams}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Name',
            className: 'min-w-28 wrap-anywhere',
            cell: ({ name, baseUrl }) => (
              <>
                <p className="font-medium">{name}</p>
                <p className="text-xs text-muted max-md:hidden">{baseUrl}</p>
              </>
            ),
          },
          { header: 'Last test', cell: (upstream) => <LastTest {...upstream} /> },
          {
            header: 'Models',
            numeric: true,
            className: 'max-md:hidden',
            cell: ({ models }) => models.length,
          },
          { header: 'Actions', hideHeader: true, cell: (upstream) => <Actions upstream={upstream} /> },
        ]}
      />
      {adding && <NewUpstream onClose={() => setAdding(false)} />}
    </Card>
  );
}
