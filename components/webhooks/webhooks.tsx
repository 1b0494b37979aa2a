'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus, Trash2, Webhook as WebhookIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useQueueOptions } from '@/components/client/use-queues';
import { useUseCaseOptions } from '@/components/client/use-use-cases';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import type { Option } from '@/components/ui/field';
import { EmptyState, Loaded } from '@/components/ui/states';
import { STATUSES } from '@/components/ui/status';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { useUrlState } from '@/components/ui/use-url-state';
import { endStateSchema } from '@/server/domain/run-status';
import { Deliveries, Outcome, POLL_MS, SendTest } from './deliveries';
import { FORMATS, WebhookDialog, type Webhook } from './webhook-dialog';

const namesOf = (keys: string[], options: Option[]): string =>
  keys.map((key) => options.find(({ value }) => value === key)?.label ?? key).join(', ');

function ToldOf({ queueKeys, endStates, useCaseKeys }: Webhook): ReactNode {
  const [queues, useCases] = [useQueueOptions(), useUseCaseOptions()];
  const states = endStates.map((state) => STATUSES[state].label.toLowerCase()).join(', ');
  const ends = endStateSchema.options.every((state) => endStates.includes(state))
    ? 'Runs that end'
    : `Runs that end: ${states}`;
  return (
    <>
      <p>{states ? ends : 'Review queues'}</p>
      <p className="text-xs text-muted">
        {states
          ? namesOf(useCaseKeys, useCases) || 'Every use case'
          : namesOf(queueKeys, queues) || 'Every queue'}
      </p>
    </>
  );
}

export function Webhooks(): ReactNode {
  const webhooks = useQuery(trpc.notices.webhooks.queryOptions(undefined, { refetchInterval: POLL_MS }));
  const [dialog, setDialog] = useState<Webhook | 'new' | null>(null);
  const [removing, setRemoving] = useState<Webhook | null>(null);
  const [shownId, show] = useUrlState('deliveries');
  const shown = webhooks.data?.items.find(({ id }) => id === shownId);
  return (
    <Card
      flush
      title="Webhooks"
      description="Runs that end and notices about queues, signed and sent to your own systems or to Slack. A failed delivery is retried."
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
                Add one to tell your own systems when a run ends, or your team’s chat when a review is late.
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
                cell: (webhook) => <ToldOf {...webhook} />,
              },
              { header: 'Last delivery', cell: (webhook) => <LastDelivery {...webhook} /> },
              {
                header: 'Actions',
                hideHeader: true,
                cell: (webhook) => (
                  <div className="flex flex-wrap justify-end gap-1">
                    <Button
                      size="sm"
                      aria-label={`Deliveries to ${webhook.name}`}
                      onClick={() => show(webhook.id)}
                    >
                      Deliveries
                    </Button>
                    <SendTest id={webhook.id} />
                    <Button size="sm" aria-label={`Edit ${webhook.name}`} onClick={() => setDialog(webhook)}>
                      Edit
                    </Button>
                    <Button
                      size="sm"
                      variant="ghost"
                      icon={<Trash2 />}
                      aria-label={`Remove ${webhook.name}`}
                      onClick={() => setRemoving(webhook)}
                    />
                  </div>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {shown && <Deliveries id={shown.id} name={shown.name} onClose={() => show('')} />}
      {dialog && (
        <WebhookDialog webhook={dialog === 'new' ? undefined : dialog} onClose={() => setDialog(null)} />
      )}
      {removing && <RemoveWebhook webhook={removing} onClose={() => setRemoving(null)} />}
    </Card>
  );
}

function LastDelivery({ lastAttemptAt, lastError }: Webhook): ReactNode {
  if (!lastAttemptAt) return <span className="text-muted">None yet</span>;
  return (
    <Outcome error={lastError}>
      <Time at={lastAttemptAt} relative />
    </Outcome>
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
      description="It gets no more deliveries. Its address, its secret and its list of deliveries are deleted."
      submitLabel="Remove webhook"
      mutation={remove}
      onClose={onClose}
      onSubmit={() => remove.mutate({ id: webhook.id })}
    />
  );
}
