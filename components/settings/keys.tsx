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
import { Checkbox, Field, Fieldset, Input, Select, type Option } from '@/components/ui/field';
import { textOf, textsOf } from '@/components/ui/form';
import { Secret } from '@/components/ui/secret';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { labelOf } from '@/server/domain/fields';
import { KEY_SCOPES, ROLES, type KeyScope } from '@/server/domain/roles';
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
      description="A key acts for the person who made it, and loses any role or team that they lose."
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
                cell: ({ name, hint, vouchesFor, works }) => (
                  <>
                    <p className="font-medium wrap-anywhere">{name}</p>
                    {hint && <p className="font-mono text-xs text-muted">{hint}…</p>}
                    {!works && <Badge tone="warn">No longer works</Badge>}
                    {vouchesFor && <Badge tone="accent">Acts for end users</Badge>}
                  </>
                ),
              },
              {
                header: 'Roles',
                cell: ({ roles, scopes }) => (
                  <>
                    {roles.length > 0 ? <RoleBadges roles={roles} /> : 'Registers agents'}
                    {scopes.length > 0 && <p className="text-xs text-muted">Only {scopes.join(', ')}</p>}
                  </>
                ),
              },
              { header: 'Team', cell: (key) => key.teamName, className: 'max-md:hidden' },
              {
                header: 'Made by',
                cell: (key) => key.makerName ?? 'The server’s settings',
                className: 'max-md:hidden',
              },
              {
                header: 'Last used',
                className: 'max-md:hidden',
                cell: (key) => (key.lastUsedAt ? <Time at={key.lastUsedAt} relative /> : 'Never'),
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

function lifetimesUpTo(most: number | null): Option[] {
  const days = [7, 30, 90, 365].filter((one) => one < (most ?? Infinity)).concat(most ?? []);
  const options = days.map((one) => ({ value: String(one), label: `After ${one} days` }));
  return most ? options : [...options, { value: '', label: 'Never' }];
}

const SCOPES: Record<KeyScope, string> = {
  runs: 'Start, read and cancel runs',
  agents: 'Register and manage agents and tools',
  models: 'Call the model gateway',
  knowledge: 'Read and manage documents',
  evidence: 'Read runs and export evidence',
  reports: 'Adoption, costs and oversight',
  operations: 'Alerts, stop switches and releases',
  administration: 'People, policy, budgets and the rest',
};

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
          scopes: KEY_SCOPES.filter((scope) => textsOf(form, 'scopes').includes(scope)),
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
          <Select
            name="days"
            options={lifetimesUpTo(viewer.maxKeyDays)}
            defaultValue={Math.min(90, viewer.maxKeyDays ?? 90)}
          />
        </Field>
      </div>
      <RolesField
        offered={offered}
        held={offered.includes('requester') ? ['requester'] : offered.slice(0, 1)}
      />
      <Fieldset legend="Only for (with none ticked, all that its roles allow)" className="sm:grid-cols-2">
        {KEY_SCOPES.map((scope) => (
          <Checkbox key={scope} name="scopes" value={scope} label={labelOf(scope)} hint={SCOPES[scope]} />
        ))}
      </Fieldset>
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
