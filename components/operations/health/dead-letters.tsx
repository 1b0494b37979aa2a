import { useMutation, useQuery } from '@tanstack/react-query';
import { MailCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Arguments } from '@/components/ui/arguments';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Link } from '@/components/ui/link';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { toast } from '@/components/ui/toast';
import { labelOf } from '@/server/domain/fields';

type Letter = Outputs['runs']['deadLetters']['items'][number];

/** A job that dies changes no run, so no live update announces it. */
const POLL_MS = 15_000;

export function DeadLetters(): ReactNode {
  const letters = useQuery(
    trpc.runs.deadLetters.queryOptions(undefined, { refetchInterval: POLL_MS, meta: { live: [] } }),
  );
  const [inspected, setInspected] = useState<Letter | null>(null);
  return (
    <Card flush title="Dead letters">
      <Loaded query={letters}>
        {({ items }) => (
          <Table
            label="Dead letters"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <EmptyState compact icon={<MailCheck />} title="No work is stuck">
                Work that keeps failing is set aside here, for you to retry or discard.
              </EmptyState>
            }
            columns={[
              {
                header: 'Work',
                className: 'font-medium',
                cell: ({ kind, runId }) =>
                  runId ? (
                    <Link href={`/runs/${runId}`} className="link">
                      {labelOf(kind)}
                    </Link>
                  ) : (
                    labelOf(kind)
                  ),
              },
              { header: 'Error', cell: ({ error }) => error ?? 'Not recorded', className: 'wrap-anywhere' },
              {
                header: 'Failures',
                numeric: true,
                cell: ({ failures }) => failures,
                className: 'max-md:hidden',
              },
              { header: 'Set aside', cell: ({ at }) => <Time at={at} />, className: 'max-md:hidden' },
              {
                header: 'Actions',
                hideHeader: true,
                cell: (letter) => (
                  <div className="flex justify-end gap-1.5">
                    <Button size="sm" variant="ghost" onClick={() => setInspected(letter)}>
                      Inspect
                    </Button>
                    <Retry id={letter.id} />
                  </div>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {inspected && <Inspect letter={inspected} onClose={() => setInspected(null)} />}
    </Card>
  );
}

function Retry({ id }: { id: string }): ReactNode {
  const retry = useMutation(
    trpc.runs.retryDeadLetter.mutationOptions({ onSuccess: () => toast('Queued again.') }),
  );
  return (
    <Button size="sm" busy={retry.isPending} onClick={() => retry.mutate({ id })}>
      Retry
    </Button>
  );
}

function Inspect({ letter, onClose }: { letter: Letter; onClose: () => void }): ReactNode {
  const discard = useMutation(
    trpc.runs.discardDeadLetter.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      wide
      danger
      title={`${labelOf(letter.kind)} that failed ${letter.failures} times`}
      description={`The server log has the full error. Discarding ${letter.kind === 'run' ? 'ends the run as failed' : 'drops the work'}, and cannot be undone.`}
      submitLabel="Discard"
      cancelLabel="Keep"
      mutation={discard}
      onClose={onClose}
      onSubmit={() => discard.mutate({ id: letter.id })}
    >
      <Arguments value={letter.job} />
    </FormDialog>
  );
}
