import { useMutation } from '@tanstack/react-query';
import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { RoleBadges } from '@/components/settings/roles';
import { Button } from '@/components/ui/button';
import { Card, Fact, Facts } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Time } from '@/components/ui/time';
import { AudienceFields, audienceOf } from '../fields/audience';
import { useOwnTeams } from '../fields/use-own-teams';
import type { Agent } from '../types';

function AccessDialog({ agent, onClose }: { agent: Agent; onClose: () => void }): ReactNode {
  const { id, owner, team, possibleOwners } = agent;
  const save = useMutation(
    trpc.agents.update.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  const teams = [
    { value: team.id, label: team.name },
    ...useOwnTeams().filter(({ value }) => value !== team.id),
  ];
  const owners = [owner, ...possibleOwners.filter((person) => person.id !== owner.id)];
  return (
    <FormDialog
      wide
      title="Edit access"
      description="With no role or team ticked, everyone may use it."
      submitLabel="Save"
      mutation={save}
      onClose={onClose}
      onSubmit={(form) =>
        save.mutate({ id, ...audienceOf(form), teamId: textOf(form, 'team'), ownerId: textOf(form, 'owner') })
      }
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Team that owns it">
          <Select name="team" options={teams} />
        </Field>
        <Field label="Owner" hint="Told when its card changes or it is cut off.">
          <Select name="owner" options={owners.map((person) => ({ value: person.id, label: person.name }))} />
        </Field>
      </div>
      <AudienceFields agent={agent} />
    </FormDialog>
  );
}

export function Access({ agent }: { agent: Agent }): ReactNode {
  const { team, owner, permittedRoles, permittedTeams, dataDomains } = agent;
  const [editing, setEditing] = useState(false);
  return (
    <Card
      title="Access"
      actions={
        agent.mayManage && (
          <Button icon={<Pencil />} onClick={() => setEditing(true)}>
            Edit access
          </Button>
        )
      }
    >
      <Facts>
        <Fact label="Owner">
          {owner.name}, for {team.name}
        </Fact>
        <Fact label="Roles that may use it">
          {permittedRoles.length > 0 ? <RoleBadges roles={permittedRoles} /> : 'All'}
        </Fact>
        <Fact label="Teams that may use it">
          {permittedTeams.map(({ name }) => name).join(', ') || 'All'}
        </Fact>
        <Fact label="Data domains">{dataDomains.join(', ') || 'None named'}</Fact>
        <Fact label="Registered">
          <Time at={agent.createdAt} />
          {agent.selfRegistered && ', with a registration key'}
        </Fact>
      </Facts>
      {editing && <AccessDialog agent={agent} onClose={() => setEditing(false)} />}
    </Card>
  );
}
