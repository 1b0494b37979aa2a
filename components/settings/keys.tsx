'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { KeyRound, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useTeamOptions } from '@/components/client/use-teams';
import { useCan, useViewer } from '@/components/client/viewer';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Dialog, FormDialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Secret } from '@/components/ui/secret';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { ROLES } from '@/server/domain/roles';
import { KeyTermsDialog, KeyTermsFields, type Key, type KeyTerms } from './key-terms';
import { RoleBadges, RolesField, rolesOf } from './roles';

export function Keys(): ReactNode {
  const keys = useQuery(trpc.access.keys.queryOptions());
  const [dialog, setDialog] = useState<Key | 'new' | null>(null);
  const [editing, setEditing] = useState<Key | null>(null);
  const isAdmin = useCan('access.manage');
  const close = (): void => setDialog(null);
  return (
    <Card
      flush
      title="API keys"
      description="A key acts for the person who made it, and loses any role that they lose."
      actions={
        <Button variant="primary" icon={<Plus />} onClick={() => setDialog('new')}>
          New key
        </Button>
      }
    >
      <Loaded query={keys}>
        {({ items }) => (
          <Table
            label="API keys"
            rows={items}
            rowKey={(key) => key.id}
            empty={
              <EmptyState icon={<KeyRound />} title="No keys yet">
                Make one to start runs or register agents from your own code.
              </EmptyState>
            }
            columns={[
              {
                header: 'Name',
                cell: ({ name, hint, vouchesFor }) => (
                  <>
                    <p className="font-medium wrap-anywhere">{name}</p>
                    {hint && <p className="font-mono text-xs text-muted">{hint}…</p>}
                    {vouchesFor && <Badge tone="accent">Acts for end users</Badge>}
                  </>
                ),
              },
              { header: 'Roles', cell: (key) => <RoleBadges roles={key.roles} /> },
              { header: 'Team', cell: (key) => key.teamName, className: 'max-md:hidden' },
              {
                header: 'Made by',
                cell: (key) => key.makerName ?? 'The server’s settings',
                className: 'max-md:hidden',
              },
              { header: 'Expires', cell: (key) => (key.expiresAt ? <Time at={key.expiresAt} /> : 'Never') },
              {
                header: 'Actions',
                hideHeader: true,
                numeric: true,
                cell: (key) => (
                  <div className="flex flex-wrap justify-end gap-1">
                    {isAdmin && (
                      <Button size="sm" aria-label={`Edit ${key.name}`} onClick={() => setEditing(key)}>
                        Edit
                      </Button>
                    )}
                    <Button size="sm" aria-label={`Revoke ${key.name}`} onClick={() => setDialog(key)}>
                      Revoke
                    </Button>
                  </div>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {dialog === 'new' ? <NewKey onClose={close} /> : dialog && <Revoke target={dialog} onClose={close} />}
      {editing && <KeyTermsDialog target={editing} onClose={() => setEditing(null)} />}
    </Card>
  );
}

const LIFETIMES = [
  ...[30, 90, 365].map((days) => ({ value: String(days), label: `After ${days} days` })),
  { value: '', label: 'Never' },
];

function NewKey({ onClose }: { onClose: () => void }): ReactNode {
  const viewer = useViewer();
  const isAdmin = useCan('access.manage');
  const teams = useTeamOptions().filter(({ value }) => isAdmin || viewer.teamIds.includes(value));
  const [teamId, setTeamId] = useState(viewer.teamId);
  const [terms, setTerms] = useState<KeyTerms>({ useCaseKeys: [], vouchesFor: null });
  const create = useMutation(
    trpc.access.createKey.mutationOptions({ meta: { inlineError: true }, gcTime: 0 }),
  );
  const offered = isAdmin ? ROLES : viewer.roles;

  if (create.data) {
    return (
      <Dialog
        title="Copy the key now"
        description="Signalbox keeps only its digest, so it cannot be shown again."
        onClose={onClose}
      >
        <Secret text={create.data.secret} label="Copy the key" />
        <p className="text-muted">
          Send it as <code className="text-xs">Authorization: Bearer KEY</code> to the{' '}
          <a className="link" href="/api/v1/openapi.json" target="_blank">
            REST API
          </a>
          .
        </p>
      </Dialog>
    );
  }
  return (
    <FormDialog
      wide
      title="New API key"
      submitLabel="Create key"
      mutation={create}
      onClose={onClose}
      onSubmit={(form) =>
        create.mutate({
          name: textOf(form, 'name'),
          roles: rolesOf(form),
          teamId,
          ...(isAdmin && terms),
          expiresInDays: Number(textOf(form, 'days')) || undefined,
        })
      }
    >
      <div className="grid gap-4 sm:grid-cols-3">
        <Field label="Name">
          <Input name="name" maxLength={100} required placeholder="What will use it" />
        </Field>
        <Field label="Team">
          <Select options={teams} value={teamId} onChange={setTeamId} />
        </Field>
        <Field label="Expires">
          <Select name="days" options={LIFETIMES} defaultValue="90" />
        </Field>
      </div>
      <RolesField
        offered={offered}
        held={offered.includes('requester') ? ['requester'] : offered.slice(0, 1)}
      />
      {isAdmin && <KeyTermsFields terms={terms} onChange={setTerms} />}
    </FormDialog>
  );
}

function Revoke({ target, onClose }: { target: Key; onClose: () => void }): ReactNode {
  const revoke = useMutation(
    trpc.access.revokeKey.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      danger
      title={`Revoke “${target.name}”?`}
      description="Whatever uses it is refused from now on. This cannot be undone."
      submitLabel="Revoke key"
      mutation={revoke}
      onClose={onClose}
      onSubmit={() => revoke.mutate({ id: target.id })}
    />
  );
}
