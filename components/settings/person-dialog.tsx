import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useTeamOptions } from '@/components/client/use-teams';
import { useViewer } from '@/components/client/viewer';
import { AuditorLimits, auditorLimitsOf } from '@/components/evidence/auditor-limits';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Fieldset, Input, Select, type Option } from '@/components/ui/field';
import { textOf, textsOf } from '@/components/ui/form';
import { LinkDialog } from './link-dialog';
import { RoleBadges, RolesField, rolesOf } from './roles';

export type Person = Outputs['access']['people']['items'][number];

export function PersonDialog({ person, onClose }: { person?: Person; onClose: () => void }): ReactNode {
  const viewer = useViewer();
  const teams = useTeamOptions();
  const useCases = useQuery(trpc.policy.useCases.queryOptions()).data?.items ?? [];
  const [teamId, setTeamId] = useState(person?.teamId ?? viewer.teamId);
  const [otherTeamIds, setOtherTeamIds] = useState(person?.otherTeamIds ?? []);
  const [useCaseKeys, setUseCaseKeys] = useState(person?.useCaseKeys ?? []);
  const [followsGroups, setFollowsGroups] = useState(person?.followsGroups ?? false);
  const meta = { inlineError: true };
  const invite = useMutation(trpc.access.invite.mutationOptions({ meta, gcTime: 0 }));
  const change = useMutation(trpc.access.changePerson.mutationOptions({ meta, onSuccess: onClose }));

  function save(form: FormData): void {
    const values = textsOf(form, 'attributeValue');
    const place = { roles: rolesOf(form), teamId, otherTeamIds: otherTeamIds.filter((id) => id !== teamId) };
    const rest = {
      name: textOf(form, 'name'),
      useCaseKeys,
      ...auditorLimitsOf(form),
      grants: form.has('content') ? ['content.read' as const] : [],
      attributes: Object.fromEntries(
        textsOf(form, 'attributeName').map((name, index) => [name, values[index] ?? '']),
      ),
    };
    if (person)
      change.mutate({
        ...rest,
        ...(!followsGroups && place),
        id: person.id,
        followsGroups,
        disabled: form.has('disabled'),
      });
    else invite.mutate({ ...rest, ...place, email: textOf(form, 'email') });
  }

  if (invite.data) return <LinkDialog link={invite.data} onClose={onClose} />;
  const isSso = person?.signsInBy === 'sso';
  return (
    <FormDialog
      wide
      title={person ? `Edit ${person.name}` : 'Invite a person'}
      description={person ? undefined : 'They get a link with which to choose a password.'}
      submitLabel={person ? 'Save' : 'Invite'}
      mutation={person ? change : invite}
      onClose={onClose}
      onSubmit={save}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name">
          <Input name="name" defaultValue={person?.name} maxLength={100} readOnly={isSso} required />
        </Field>
        <Field label="Email">
          <Input
            name="email"
            type="email"
            autoComplete="off"
            defaultValue={person?.email ?? ''}
            disabled={Boolean(person)}
            required
          />
        </Field>
      </div>
      {isSso && (
        <Checkbox
          label="Roles and teams come from their groups"
          hint="Untick it to set them here. A change at the provider then no longer reaches them."
          checked={followsGroups}
          onChange={setFollowsGroups}
        />
      )}
      {followsGroups ? (
        person?.followsGroups && <RoleBadges roles={person.roles} />
      ) : (
        <>
          <RolesField held={person?.roles ?? ['requester']} />
          <Field label="Team" className="sm:max-w-xs">
            <Select options={teams} value={teamId} onChange={setTeamId} />
          </Field>
          <Choices
            legend="Also in these teams"
            options={teams.filter(({ value }) => value !== teamId)}
            chosen={otherTeamIds}
            onChange={setOtherTeamIds}
          />
        </>
      )}
      <Choices
        legend="Use cases (with none ticked, the team’s)"
        options={useCases.map(({ key, name }) => ({
          value: key,
          label: key === useCaseKeys[0] ? `${name} (default)` : name,
        }))}
        chosen={useCaseKeys}
        onChange={setUseCaseKeys}
      />
      <Attributes initial={person?.attributes ?? {}} />
      <Fieldset legend="Access">
        <Checkbox
          name="content"
          label="May read other people’s content"
          hint="Requests, arguments and answers of the runs that their roles let them see."
          defaultChecked={person?.grants.includes('content.read')}
        />
        {person && (
          <Checkbox
            name="disabled"
            label="Disabled"
            hint="Ends their sessions and stops their API keys."
            defaultChecked={person.disabled}
          />
        )}
      </Fieldset>
      {!followsGroups && <AuditorLimits limits={person} />}
    </FormDialog>
  );
}

/** Keeps the order of ticking, since the first use case is the default. */
function Choices(props: {
  legend: string;
  options: Option[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}): ReactNode {
  const { legend, options, chosen, onChange } = props;
  if (options.length === 0) return null;
  return (
    <Fieldset legend={legend} className="grid-cols-2 sm:grid-cols-4">
      {options.map(({ value, label }) => (
        <Checkbox
          key={value}
          label={label}
          checked={chosen.includes(value)}
          onChange={(on) => onChange(on ? [...chosen, value] : chosen.filter((other) => other !== value))}
        />
      ))}
    </Fieldset>
  );
}

function Attributes({ initial }: { initial: Record<string, string> }): ReactNode {
  const [rows, setRows] = useState(() =>
    Object.entries(initial).map(([name, value], id) => ({ id, name, value })),
  );
  const add = (): void => setRows([...rows, { id: (rows.at(-1)?.id ?? 0) + 1, name: '', value: '' }]);
  return (
    <Fieldset legend="Attributes" className="gap-y-2">
      <p className="text-xs text-muted">
        A skill can fix an argument to one of these, such as a customer’s own id.
      </p>
      {rows.map((row) => (
        <div key={row.id} className="grid grid-cols-[1fr_1fr_auto] gap-2">
          <Input
            name="attributeName"
            aria-label="Attribute name"
            placeholder="Name"
            defaultValue={row.name}
            required
          />
          <Input
            name="attributeValue"
            aria-label="Attribute value"
            placeholder="Value"
            defaultValue={row.value}
            required
          />
          <Button
            variant="ghost"
            icon={<X />}
            aria-label="Remove attribute"
            onClick={() => setRows(rows.filter((other) => other !== row))}
          />
        </div>
      ))}
      <Button size="sm" icon={<Plus />} className="w-fit" onClick={add}>
        Add attribute
      </Button>
    </Fieldset>
  );
}
