import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { CREDENTIAL_KINDS, CredentialFields, credentialOf } from '@/components/agent/fields/credential';
import { useOwnTeams } from '@/components/agent/fields/use-own-teams';
import { trpc } from '@/components/client/trpc';
import { useViewer } from '@/components/client/viewer';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { setUrlParams } from '@/components/ui/use-url-state';
import type { ToolServer } from '../types';

export function ConnectDialog({ onClose }: { onClose: () => void }): ReactNode {
  const teams = useOwnTeams();
  const { teamId } = useViewer();
  const connect = useMutation(
    trpc.tools.connect.mutationOptions({
      meta: { inlineError: true },
      onSuccess({ id }) {
        onClose();
        setUrlParams({ tab: null, show: null, q: null, server: id });
      },
    }),
  );
  return (
    <FormDialog
      title="Connect an MCP server"
      description="Its tools are held until you accept them. A server that runs as a command is listed in the operator’s SIGNALBOX_TOOLS_FILE instead."
      submitLabel="Connect"
      mutation={connect}
      onClose={onClose}
      onSubmit={(form) =>
        connect.mutate({
          name: textOf(form, 'name'),
          key: textOf(form, 'key'),
          url: textOf(form, 'url'),
          teamId: textOf(form, 'teamId') || undefined,
          credential: credentialOf(form),
        })
      }
    >
      <Field label="Address" hint="Its Streamable HTTP endpoint.">
        <Input name="url" type="url" required placeholder="https://tools.example.com/mcp" />
      </Field>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Name">
          <Input name="name" required maxLength={100} />
        </Field>
        <Field label="Key" hint="Begins its tools’ ids, as crm does in crm.find_customer.">
          <Input
            name="key"
            required
            pattern="[a-z][a-z0-9\-]{0,31}"
            title="Small letters, digits and hyphens"
          />
        </Field>
      </div>
      {teams.length > 1 && (
        <Field label="Team">
          <Select name="teamId" options={teams} defaultValue={teamId} />
        </Field>
      )}
      <CredentialFields optional />
    </FormDialog>
  );
}

export function ChangeDialog({ server, onClose }: { server: ToolServer; onClose: () => void }): ReactNode {
  const { id, name, url, credentialKind } = server;
  const change = useMutation(
    trpc.tools.changeServer.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      title={`Change “${name}”`}
      description={
        url &&
        'A new address or credential is tried first. No credential follows the server to another origin.'
      }
      submitLabel="Save"
      mutation={change}
      onClose={onClose}
      onSubmit={(form) =>
        change.mutate({
          id,
          name: textOf(form, 'name'),
          url: url && textOf(form, 'url') !== url ? textOf(form, 'url') : undefined,
          credential: credentialOf(form) ?? (form.has('drop') ? null : undefined),
        })
      }
    >
      <Field label="Name">
        <Input name="name" required maxLength={100} defaultValue={name} />
      </Field>
      {url && (
        <>
          <Field label="Address">
            <Input name="url" type="url" required defaultValue={url} />
          </Field>
          <CredentialFields optional />
          {credentialKind && (
            <Checkbox
              name="drop"
              label="Remove its credential"
              hint={`${CREDENTIAL_KINDS[credentialKind]}. It stays unless you remove or replace it.`}
            />
          )}
        </>
      )}
    </FormDialog>
  );
}

export function RemoveDialog({
  server: { id, name },
  onClose,
}: {
  server: ToolServer;
  onClose: () => void;
}): ReactNode {
  const remove = useMutation(
    trpc.tools.removeServer.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      danger
      title={`Remove “${name}”?`}
      description="Every entitlement to its tools ends, and calls that wait for approval will not be sent. The evidence stays."
      submitLabel="Remove the server"
      mutation={remove}
      onClose={onClose}
      onSubmit={() => remove.mutate({ id })}
    />
  );
}
