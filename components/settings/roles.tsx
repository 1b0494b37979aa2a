import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Checkbox, Fieldset } from '@/components/ui/field';
import { textsOf } from '@/components/ui/form';
import { labelOf } from '@/server/domain/fields';
import { ROLES, type Role } from '@/server/domain/roles';

const PURPOSES: Record<Role, string> = {
  admin: 'Manages people, policy and every agent',
  operator: 'Sees every run and sets stop switches',
  owner: 'Registers and manages the team’s agents',
  lead: 'Sees adoption and oversees review',
  reviewer: 'Approves or rejects risky actions',
  auditor: 'Sees every run and exports evidence',
  requester: 'Asks, and sees their own runs',
};

export function RoleBadges({ roles }: { roles: readonly string[] }): ReactNode {
  return (
    <span className="flex flex-wrap gap-1">
      {roles.map((role) => (
        <Badge key={role}>{labelOf(role)}</Badge>
      ))}
      {roles.length === 0 && <Badge tone="warn">No role</Badge>}
    </span>
  );
}

export function RolesField({
  offered = ROLES,
  held,
}: {
  offered?: readonly Role[];
  held: readonly Role[];
}): ReactNode {
  return (
    <Fieldset legend="Roles" className="sm:grid-cols-2">
      {offered.map((role) => (
        <Checkbox
          key={role}
          name="roles"
          value={role}
          label={labelOf(role)}
          hint={PURPOSES[role]}
          defaultChecked={held.includes(role)}
        />
      ))}
    </Fieldset>
  );
}

export function rolesOf(form: FormData): Role[] {
  return ROLES.filter((role) => textsOf(form, 'roles').includes(role));
}
