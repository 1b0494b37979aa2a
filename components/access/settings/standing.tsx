import type { ReactNode } from 'react';
import { useTeamOptions } from '@/components/client/use-teams';
import { RoleBadges } from '@/components/settings/roles';
import type { MappedStanding } from '@/server/domain/sign-in';

export function Standing({ roles, teamId, otherTeamIds }: MappedStanding): ReactNode {
  const teams = useTeamOptions();
  const names = [teamId, ...otherTeamIds].map((id) => teams.find(({ value }) => value === id)?.label);
  return (
    <div className="grid gap-0.5">
      <RoleBadges roles={roles} />
      {roles.length > 0 && <span className="text-xs text-muted">In {names.join(', ')}</span>}
    </div>
  );
}
