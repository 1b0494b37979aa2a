import { useMutation, useQuery } from '@tanstack/react-query';
import { KeyRound, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Dialog, FormDialog } from '@/components/ui/dialog';
import { Field, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Secret } from '@/components/ui/secret';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { useUseCaseOptions } from '@/components/client/use-use-cases';

function NewKey({ agentId, onClose }: { agentId: string; onClose: () => void }): ReactNode {
  const useCases = useUseCaseOptions();
  const create = useMutation(
    trpc.models.createKey.mutationOptions({ meta: { inlineError: true }, gcTime: 0 }),
  );
  return create.data ? (
    <Dialog title="Copy the key now" description="It cannot be shown again." onClose={onClose}>
      <Secret text={create.data.secret} label="Copy the key" />
      <p className="text-muted">
        Give it to any OpenAI client, with the base URL{' '}
        <code className="text-xs">{window.location.origin}/v1</code>.
      </p>
    </Dialog>
  ) : (
    <FormDialog
      title="New model key"
      submitLabel="Create key"
      mutation={create}
      onClose={onClose}
      onSubmit={(form) => create.mutate({ agentId, useCase: textOf(form, 'useCase') })}
    >
      <Field
        label="Use case"
        hint="Its guardrails and budgets apply, beside those of the agent and its team."
      >
        <Select name="useCase" options={useCases} required />
      </Field>
    </FormDialog>
  );
}

function Revoke({ agentId, id, hint }: { agentId: string; id: string; hint: string }): ReactNode {
  const [asking, setAsking] = useState(false);
  const revoke = useMutation(trpc.models.revokeKey.mutationOptions({ meta: { inlineError: true } }));
  return (
    <>
      <Button size="sm" aria-label={`Revoke ${hint}`} onClick={() => setAsking(true)}>
        Revoke
      </Button>
      {asking && (
        <FormDialog
          danger
          title={`Revoke ${hint}…?`}
          description="Model calls that use it are refused from now on."
          submitLabel="Revoke key"
          mutation={revoke}
          onClose={() => setAsking(false)}
          onSubmit={() => revoke.mutate({ agentId, id })}
        />
      )}
    </>
  );
}

export function ModelKeys({ agentId }: { agentId: string }): ReactNode {
  const keys = useQuery(trpc.models.keys.queryOptions({ agentId }));
  const useCases = useUseCaseOptions();
  const [adding, setAdding] = useState(false);
  return (
    <Card
      flush
      title="Model keys"
      description="For calls to models outside a run, which show as this agent’s background spend."
      actions={
        <Button icon={<Plus />} onClick={() => setAdding(true)}>
          New model key
        </Button>
      }
    >
      <Loaded query={keys}>
        {({ items }) => (
          <Table
            label="Model keys"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <EmptyState icon={<KeyRound />} title="No model keys">
                Within a run the agent needs none: each step brings its own token.
              </EmptyState>
            }
            columns={[
              { header: 'Key', className: 'font-mono text-xs', cell: ({ hint }) => `${hint}…` },
              {
                header: 'Use case',
                cell: ({ useCaseKey }) =>
                  useCases.find(({ value }) => value === useCaseKey)?.label ?? useCaseKey,
              },
              {
                header: 'Made',
                className: 'max-md:hidden',
                cell: ({ createdAt }) => <Time at={createdAt} />,
              },
              {
                header: 'Actions',
                hideHeader: true,
                numeric: true,
                cell: (key) => <Revoke agentId={agentId} {...key} />,
              },
            ]}
          />
        )}
      </Loaded>
      {adding && <NewKey agentId={agentId} onClose={() => setAdding(false)} />}
    </Card>
  );
}
