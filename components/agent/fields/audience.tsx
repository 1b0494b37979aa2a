import type { ReactNode } from 'react';
import { useTeamOptions } from '@/components/client/use-teams';
import { rolesOf } from '@/components/settings/roles';
import { Checkbox, Field, Fieldset, Input } from '@/components/ui/field';
import { textOf, textsOf } from '@/components/ui/form';
import { labelOf } from '@/server/domain/fields';
import { ROLES, type Role } from '@/server/domain/roles';
import type { Agent } from '../types';

export function audienceOf(form: FormData): {
  permittedRoles: Role[];
  permittedTeamIds: string[];
  dataDomains: string[];
} {
  return {
    permittedRoles: rolesOf(form),
    permittedTeamIds: textsOf(form, 'teams'),
    dataDomains: textOf(form, 'domains')
      .split(',')
      .map((domain) => domain.trim())
      .filter(Boolean),
  };
}

export function AudienceFields({ agent }: { agent?: Agent }): ReactNode {
  const permitted = agent?.permittedTeams.map(({ id, name }) => ({ value: id, label: name })) ?? [];
  // Those that are permitted are listed at once, so that saving before the rest load cannot drop them.
  const others = useTeamOptions().filter(({ value }) => !permitted.some((team) => team.value === value));
  return (
    <>
      <Fieldset legend="Only these roles" className="grid-cols-2 sm:grid-cols-4">
        {ROLES.map((role) => (
          <Checkbox
            key={role}
            name="roles"
            value={role}
            label={labelOf(role)}
            defaultChecked={agent?.permittedRoles.includes(role)}
          />
        ))}
      </Fieldset>
      <Fieldset legend="Only these teams" className="max-h-48 grid-cols-2 overflow-y-auto sm:grid-cols-4">
        {[...permitted, ...others].map(({ value, label }, index) => (
          <Checkbox
            key={value}
            name="teams"
            value={value}
            label={label}
            defaultChecked={index < permitted.length}
          />
        ))}
      </Fieldset>
      <Field
        label="Data domains"
        optional
        hint="The kinds of data that it reaches, with commas between. A use case can allow only some."
      >
        <Input name="domains" placeholder="orders, billing" defaultValue={agent?.dataDomains.join(', ')} />
      </Field>
    </>
  );
}
