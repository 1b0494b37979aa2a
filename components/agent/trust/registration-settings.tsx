'use client';

import type { ReactNode } from 'react';
import { useViewer } from '@/components/client/viewer';
import { Field, Select } from '@/components/ui/field';
import { useUrlState } from '@/components/ui/use-url-state';
import { useOwnTeams } from '../fields/use-own-teams';
import { PinnedKeys } from './pinned-keys';
import { SelfRegistration } from './self-registration';

export function RegistrationSettings(): ReactNode {
  const teams = useOwnTeams();
  const [teamId, setTeamId] = useUrlState('team', useViewer().teamId);
  return (
    <div className="grid grid-cols-1 gap-4">
      {teams.length > 1 && (
        <Field label="Team" className="max-w-60">
          <Select options={teams} value={teamId} onChange={setTeamId} />
        </Field>
      )}
      <PinnedKeys teamId={teamId} />
      <SelfRegistration teamId={teamId} />
    </div>
  );
}
