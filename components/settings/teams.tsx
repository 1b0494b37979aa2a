'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useUseCaseOptions } from '@/components/models/use-use-cases';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { toast } from '@/components/ui/toast';

export function Teams(): ReactNode {
  const teams = useQuery(trpc.access.teams.queryOptions());
  const people = useQuery(trpc.access.people.queryOptions()).data?.items;
  const [adding, setAdding] = useState(false);
  const useCases = useUseCaseOptions();
  const change = useMutation(
    trpc.access.changeTeam.mutationOptions({ onSuccess: () => toast('Use case changed.') }),
  );
  const membersOf = (teamId: string): number | undefined =>
    people?.filter((person) => !person.disabled && [person.teamId, ...person.otherTeamIds].includes(teamId))
      .length;
  return (
    <Card
      flush
      title="Teams"
      description="A team owns agents, and its leads and owners see its runs. Its use case binds the people and keys that have none of their own."
      actions={
        <Button variant="primary" icon={<Plus />} onClick={() => setAdding(true)}>
          New team
        </Button>
      }
    >
      <Loaded query={teams}>
        {({ items }) => (
          <Table
            label="Teams"
            rows={items}
            rowKey={(team) => team.id}
            columns={[
              { header: 'Name', cell: (team) => team.name, className: 'font-medium wrap-anywhere' },
              {
                header: 'Use case',
                cell: ({ id, name, useCaseKey }) => (
                  <Select
                    aria-label={`Use case of ${name}`}
                    className="max-w-48"
                    options={useCases}
                    value={useCaseKey}
                    onChange={(key) => change.mutate({ id, useCaseKey: key })}
                  />
                ),
              },
              { header: 'People', numeric: true, cell: (team) => membersOf(team.id) },
            ]}
          />
        )}
      </Loaded>
      {adding && <NewTeam onClose={() => setAdding(false)} />}
    </Card>
  );
}

function NewTeam({ onClose }: { onClose: () => void }): ReactNode {
  const create = useMutation(
    trpc.access.createTeam.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      title="New team"
      submitLabel="Create team"
      mutation={create}
      onClose={onClose}
      onSubmit={(form) => create.mutate({ name: textOf(form, 'name') })}
    >
      <Field label="Name">
        <Input name="name" maxLength={100} required />
      </Field>
    </FormDialog>
  );
}
