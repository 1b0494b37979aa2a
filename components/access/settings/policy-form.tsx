import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api, trpc, type Outputs } from '@/components/client/trpc';
import { useTeamOptions } from '@/components/client/use-teams';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Input, Select, Textarea } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import { Table } from '@/components/ui/table';
import { toast } from '@/components/ui/toast';
import type { SsoStatus } from './provider-card';
import { Rules } from './rules';
import { Standing } from './standing';
import { TryGroups } from './try-groups';

type Policy = Outputs['access']['policy'];

const PASSWORDS = [
  { value: 'everyone', label: 'Everyone with a local account' },
  { value: 'admins', label: 'Admins only' },
  { value: 'nobody', label: 'Nobody' },
] as const;

export function PolicyForm({ saved, status }: { saved: Policy; status: SsoStatus }): ReactNode {
  const [policy, setPolicy] = useState(saved);
  const set = (change: Partial<Policy>): void => setPolicy({ ...policy, ...change });
  const teams = [{ value: '', label: 'The oldest team' }, ...useTeamOptions()];
  const preview = useMutation({
    mutationFn: () => api.access.previewPolicy.mutate(policy),
    meta: { inlineError: true },
  });
  const idle = policy.rules.findIndex(({ roles, teamId }) => roles.length === 0 && !teamId);
  const unchanged = JSON.stringify(policy) === JSON.stringify(saved);
  return (
    <Form error={preview.error} className="grid-cols-1 gap-5" onSubmit={() => preview.mutate()}>
      <Rules rules={policy.rules} seen={status.groups} onChange={(rules) => set({ rules })} />
      <Card title="People with no mapped group">
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="With no mapped role, they get">
            <Select
              options={[
                { value: '', label: 'No access' },
                { value: 'requester', label: 'The requester role' },
              ]}
              value={policy.everyoneMayAsk ? 'requester' : ''}
              onChange={(role) => set({ everyoneMayAsk: Boolean(role) })}
            />
          </Field>
          <Field label="With no mapped team, they join">
            <Select
              options={teams}
              value={policy.defaultTeamId ?? ''}
              onChange={(id) => set({ defaultTeamId: id || null })}
            />
          </Field>
          <Field
            label="What to ask for"
            hint="Shown to anyone who has no access: which group to request, and from whom."
            optional
            className="sm:col-span-2"
          >
            <Textarea
              rows={2}
              maxLength={500}
              value={policy.helpText}
              onChange={(event) => set({ helpText: event.target.value })}
            />
          </Field>
        </div>
      </Card>
      <TryGroups policy={policy} />
      <Card title="Passwords, sessions and keys">
        <div className="grid gap-4 sm:grid-cols-3">
          <Field
            label="Who may use a password"
            hint={
              status.provider
                ? '“Admins only” keeps a way in while the provider is down.'
                : 'Needs single sign-on.'
            }
          >
            <Select
              options={PASSWORDS}
              disabled={!status.provider && saved.passwords === 'everyone'}
              value={policy.passwords}
              onChange={(passwords) => set({ passwords })}
            />
          </Field>
          <Field label="Hours that a single sign-on lasts" hint="Groups are read again at the next one.">
            <Input
              type="number"
              min={1}
              max={336}
              required
              value={policy.ssoSessionHours || ''}
              onChange={(event) => set({ ssoSessionHours: Number(event.target.value) })}
            />
          </Field>
          <Field label="Days that a new key may last" hint="Empty allows keys that never expire.">
            <Input
              type="number"
              min={1}
              max={3650}
              value={policy.maxKeyDays ?? ''}
              onChange={(event) => set({ maxKeyDays: Number(event.target.value) || null })}
            />
          </Field>
          <Checkbox
            className="sm:col-span-3"
            label="Connect local accounts by verified e-mail address"
            hint="For moving many people to single sign-on, if you trust the provider’s word that an address is proved. Otherwise, and always for an admin’s account, an admin approves each."
            checked={policy.connectVerified}
            onChange={(connectVerified) => set({ connectVerified })}
          />
        </div>
      </Card>
      <div className="order-last flex gap-2">
        <Button
          type="submit"
          variant="primary"
          busy={preview.isPending}
          disabledReason={
            unchanged
              ? 'Nothing has changed.'
              : idle >= 0 && `Give “${policy.rules[idle]?.group}” a role or a team.`
          }
        >
          Review changes
        </Button>
        {!unchanged && <Button onClick={() => setPolicy(saved)}>Discard</Button>}
      </div>
      {preview.data && (
        <Review policy={policy} saved={saved} effects={preview.data} onClose={preview.reset} />
      )}
    </Form>
  );
}

function Review(props: {
  policy: Policy;
  saved: Policy;
  effects: Outputs['access']['previewPolicy'];
  onClose: () => void;
}): ReactNode {
  const {
    policy,
    saved,
    effects: { count, people },
    onClose,
  } = props;
  const save = useMutation(
    trpc.access.savePolicy.mutationOptions({
      meta: { inlineError: true },
      onSuccess() {
        toast('Sign-in settings saved.');
        onClose();
      },
    }),
  );
  return (
    <FormDialog
      wide={count > 0}
      title="Save the sign-in settings?"
      description={
        count === 0
          ? 'Nobody’s roles or teams change.'
          : `This changes ${count === 1 ? 'one person' : `${count} people`} at once, and their API keys with them.`
      }
      submitLabel="Save"
      mutation={save}
      onClose={onClose}
      onSubmit={() => save.mutate(policy)}
    >
      {policy.passwords !== saved.passwords && policy.passwords !== 'everyone' && (
        <Callout tone="warn">
          Everyone {policy.passwords === 'admins' && 'but admins '}who signed in with a password is signed
          out. Their API keys work until you disable their accounts.
        </Callout>
      )}
      {count > 0 && (
        <Table
          label="People who change"
          className="rounded-md border"
          rows={people}
          rowKey={({ id }) => id}
          columns={[
            { header: 'Person', cell: ({ name }) => name, className: 'font-medium wrap-anywhere' },
            { header: 'Now', cell: ({ before }) => <Standing {...before} /> },
            { header: 'After', cell: ({ after }) => <Standing {...after} /> },
          ]}
        />
      )}
      {count > people.length && <p className="text-muted">And {count - people.length} more.</p>}
    </FormDialog>
  );
}
