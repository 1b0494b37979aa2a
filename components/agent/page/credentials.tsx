import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { CREDENTIAL_KINDS, CredentialFields, credentialOf } from '../fields/credential';
import type { Agent } from '../types';
import { inService } from './versions';

interface DialogProps {
  id: string;
  origin: string;
  onClose: () => void;
}

function SetCredential({ id, origin, onClose }: DialogProps): ReactNode {
  const save = useMutation(
    trpc.agents.setCredential.mutationOptions({ onSuccess: onClose, meta: { inlineError: true }, gcTime: 0 }),
  );
  return (
    <FormDialog
      wide
      title={`Credential for ${origin}`}
      submitLabel="Save"
      mutation={save}
      onClose={onClose}
      onSubmit={(form) => {
        const credential = credentialOf(form);
        if (credential) save.mutate({ id, credential: { ...credential, origin } });
      }}
    >
      <CredentialFields />
    </FormDialog>
  );
}

function RemoveCredential({
  id,
  origin,
  credentialId,
  onClose,
}: DialogProps & { credentialId: string }): ReactNode {
  const remove = useMutation(
    trpc.agents.removeCredential.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      danger
      title={`Remove the credential for ${origin}?`}
      description="Calls go without one from now on. This cannot be undone."
      submitLabel="Remove credential"
      mutation={remove}
      onClose={onClose}
      onSubmit={() => remove.mutate({ id, credentialId })}
    />
  );
}

export function Credentials({ agent }: { agent: Agent }): ReactNode {
  const { id, credentials } = agent;
  const [dialog, setDialog] = useState<{ origin: string; credentialId?: string } | null>(null);
  const close = (): void => setDialog(null);
  const addresses = inService(agent).flatMap(({ instances, card }) => [
    ...instances.map(({ endpoint }) => endpoint),
    card?.url,
  ]);
  const origins = new Set([
    ...addresses.flatMap((address) => (address ? new URL(address).origin : [])),
    ...credentials.map(({ origin }) => origin),
  ]);
  const rows = [...origins].map((origin) => ({
    origin,
    held: credentials.find((one) => one.origin === origin),
  }));
  return (
    <Card flush title="Credentials" description="Each is kept encrypted and sent only to its own origin.">
      <Table
        label="Credentials"
        rows={rows}
        rowKey={({ origin }) => origin}
        columns={[
          { header: 'Origin', className: 'min-w-28 wrap-anywhere', cell: ({ origin }) => origin },
          {
            header: 'Credential',
            cell: ({ held }) =>
              held ? CREDENTIAL_KINDS[held.kind] : <span className="text-muted">None</span>,
          },
          {
            header: 'Set',
            className: 'max-md:hidden',
            cell: ({ held }) => held && <Time at={held.createdAt} />,
          },
          {
            header: 'Actions',
            hideHeader: true,
            cell: ({ origin, held }) => (
              <div className="flex flex-wrap justify-end gap-2">
                <Button size="sm" onClick={() => setDialog({ origin })}>
                  {held ? 'Replace' : 'Add a credential'}
                </Button>
                {held && (
                  <Button size="sm" onClick={() => setDialog({ origin, credentialId: held.id })}>
                    Remove
                  </Button>
                )}
              </div>
            ),
          },
        ]}
      />
      {dialog?.credentialId ? (
        <RemoveCredential id={id} origin={dialog.origin} credentialId={dialog.credentialId} onClose={close} />
      ) : (
        dialog && <SetCredential id={id} origin={dialog.origin} onClose={close} />
      )}
    </Card>
  );
}
