import { useMutation, useQuery } from '@tanstack/react-query';
import { CircleCheck, CircleX, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Link } from '@/components/ui/link';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { toast } from '@/components/ui/toast';

/** Deliveries change the page without a hint. */
export const POLL_MS = 5000;

export function Outcome({ error, children }: { error: string | null; children: ReactNode }): ReactNode {
  return (
    <>
      <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
        <Badge tone={error ? 'danger' : 'ok'} icon={error ? <CircleX /> : <CircleCheck />}>
          {error ? 'Failed' : 'Delivered'}
        </Badge>
        {children}
      </p>
      {error && <p className="text-xs text-muted wrap-anywhere">{error}</p>}
    </>
  );
}

export function SendTest({ id }: { id: string }): ReactNode {
  const test = useMutation(
    trpc.notices.testWebhook.mutationOptions({
      onSuccess: ({ error }) => (error ? toast(error, 'danger') : toast('The test was delivered.')),
    }),
  );
  return (
    <Button size="sm" busy={test.isPending} onClick={() => test.mutate({ id })}>
      Send a test
    </Button>
  );
}

export function Deliveries({
  id,
  name,
  onClose,
}: {
  id: string;
  name: string;
  onClose: () => void;
}): ReactNode {
  const attempts = useQuery(trpc.notices.webhookAttempts.queryOptions({ id }, { refetchInterval: POLL_MS }));
  return (
    <Dialog
      wide
      title={`Deliveries to ${name}`}
      description="The latest 50 tries of the past week. A delivery is tried five times over two hours."
      onClose={onClose}
    >
      <SendTest id={id} />
      <Loaded query={attempts}>
        {({ items }) => (
          <Table
            label="Deliveries"
            className="-mx-4 mt-2"
            rows={items}
            rowKey={(attempt) => attempt.id}
            empty={
              <EmptyState icon={<Send />} title="Nothing was sent this week">
                Send a test to see whether the receiver takes it.
              </EmptyState>
            }
            columns={[
              {
                header: 'Event',
                cell: ({ type, path, at }) => (
                  <>
                    <Link href={path} className="link font-mono text-xs">
                      {type}
                    </Link>
                    <Time at={at} seconds className="block text-xs text-muted" />
                  </>
                ),
              },
              {
                header: 'Result',
                cell: ({ status, error, tookMs }) => (
                  <Outcome error={error}>
                    {status !== null && !error && `HTTP ${status} · `}
                    {tookMs} ms
                  </Outcome>
                ),
              },
              {
                header: 'Delivery id',
                className: 'max-md:hidden',
                cell: ({ deliveryId }) => <code className="text-xs text-muted select-all">{deliveryId}</code>,
              },
            ]}
          />
        )}
      </Loaded>
    </Dialog>
  );
}
