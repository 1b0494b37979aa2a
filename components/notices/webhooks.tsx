import { useMutation, useQuery } from '@tanstack/react-query';
import { CircleCheck, CircleX, Plus, Webhook as WebhookIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useQueueOptions } from '@/components/client/use-queues';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Dialog, FormDialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { optionsOf } from '@/components/ui/options';
import { Picker } from '@/components/ui/picker';
import { Secret } from '@/components/ui/secret';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { toast } from '@/components/ui/toast';

type Webhook = Outputs['notices']['webhooks']['items'][number];

const FORMATS = { json: 'JSON', slack: 'Slack message' };

export function Webhooks(): ReactNode {
  const webhooks = useQuery(trpc.notices.webhooks.queryOptions());
  const queues = useQueueOptions();
  const [dialog, setDialog] = useState<Webhook | 'new' | null>(null);
  const close = (): void => setDialog(null);
  const test = useMutation(
    trpc.notices.testWebhook.mutationOptions({
      onSuccess: ({ error }) => (error ? toast(error, 'danger') : toast('The test notice was delivered.')),
    }),
  );
  const nameOf = (key: string): string => queues.find(({ value }) => value === key)?.label ?? key;
  return (
    <Card
      flush
      title="Webhooks"
      description="Notices about queues, signed and sent to your own systems or to Slack. A failed delivery is retried."
      actions={
        <Button variant="primary" icon={<Plus />} onClick={() => setDialog('new')}>
          New webhook
        </Button>
      }
    >
      <Loaded query={webhooks}>
        {({ items }) => (
          <Table
            label="Webhooks"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <EmptyState icon={<WebhookIcon />} title="No webhooks">
                Add one to hear of new, late and escalated items where your team already talks.
              </EmptyState>
            }
            columns={[
              {
                header: 'Name',
                className: 'min-w-32',
                cell: ({ name, host, format }) => (
                  <>
                    <p className="font-medium wrap-anywhere">{name}</p>
                    <p className="text-xs text-muted wrap-anywhere">
                      {host} · {FORMATS[format]}
                    </p>
                  </>
                ),
              },
              {
                header: 'Told of',
                className: 'max-md:hidden',
                cell: ({ queueKeys, endStates }) =>
                  endStates.length > 0
                    ? `Runs that end: ${endStates.join(', ').replaceAll('_', ' ')}`
                    : queueKeys.map(nameOf).join(', ') || 'Every queue',
              },
              { header: 'Last delivery', cell: (webhook) => <LastDelivery {...webhook} /> },
              {
                header: 'Actions',
                hideHeader: true,
                cell: (webhook) => (
                  <div className="flex flex-wrap justify-end gap-1">
                    <Button
                      size="sm"
                      variant="ghost"
                      aria-label={`Remove ${webhook.name}`}
                      onClick={() => setDialog(webhook)}
                    >
                      Remove
                    </Button>
                    <Button
                      size="sm"
                      busy={test.isPending && test.variables.id === webhook.id}
                      onClick={() => test.mutate({ id: webhook.id })}
                    >
                      Send a test
                    </Button>
                  </div>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {dialog === 'new' ? (
        <NewWebhook onClose={close} />
      ) : (
        dialog && <RemoveWebhook webhook={dialog} onClose={close} />
      )}
    </Card>
  );
}

function LastDelivery({ lastAttemptAt, lastError }: Webhook): ReactNode {
  if (!lastAttemptAt) return <span className="text-muted">None yet</span>;
  return (
    <>
      <p className="flex flex-wrap items-center gap-x-2">
        <Badge tone={lastError ? 'danger' : 'ok'} icon={lastError ? <CircleX /> : <CircleCheck />}>
          {lastError ? 'Failed' : 'Delivered'}
        </Badge>
        <Time at={lastAttemptAt} relative className="text-xs text-muted" />
      </p>
      {lastError && <p className="text-xs text-muted wrap-anywhere">{lastError}</p>}
    </>
  );
}

function NewWebhook({ onClose }: { onClose: () => void }): ReactNode {
  const add = useMutation(trpc.notices.addWebhook.mutationOptions({ meta: { inlineError: true } }));
  const queues = useQueueOptions();
  const [queueKeys, setQueueKeys] = useState<string[]>([]);
  const [format, setFormat] = useState<Webhook['format']>('json');
  if (add.data) {
    return (
      <Dialog
        title="Copy the signing secret"
        description="It is shown only now. Your receiver uses it to check that a notice came from Signalbox; Slack does not need it."
        onClose={onClose}
      >
        <Secret text={add.data.secret} label="Copy the secret" />
      </Dialog>
    );
  }
  return (
    <FormDialog
      title="New webhook"
      submitLabel="Add webhook"
      mutation={add}
      onClose={onClose}
      onSubmit={(form) =>
        add.mutate({ name: textOf(form, 'name'), url: textOf(form, 'url'), format, queueKeys })
      }
    >
      <Field label="Name">
        <Input name="name" required maxLength={100} />
      </Field>
      <Field label="Address" hint="It is stored encrypted. Only its host is shown afterwards.">
        <Input name="url" type="url" required autoComplete="off" />
      </Field>
      <Field label="Format">
        <Select value={format} onChange={setFormat} options={optionsOf(FORMATS)} />
      </Field>
      <Field label="Queues" hint="With none chosen, every queue.">
        <Picker placeholder="Add a queue" options={queues} values={queueKeys} onChange={setQueueKeys} />
      </Field>
    </FormDialog>
  );
}

function RemoveWebhook({ webhook, onClose }: { webhook: Webhook; onClose: () => void }): ReactNode {
  const remove = useMutation(
    trpc.notices.removeWebhook.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <FormDialog
      danger
      title={`Remove ${webhook.name}?`}
      description="It gets no more notices, and its address and secret are deleted."
      submitLabel="Remove webhook"
      mutation={remove}
      onClose={onClose}
      onSubmit={() => remove.mutate({ id: webhook.id })}
    />
  );
}
