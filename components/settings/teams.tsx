'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useUseCaseOptions } from '@/components/client/use-use-cases';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { countOf } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { toast } from '@/components/ui/toast';

export function Teams(): ReactNode {
  const teams = useQuery(trpc.access.teams.queryOptions());
  const people = useQuery(trpc.access.people.queryOptions()).data?.items;
  const [naming, setNaming] = useState<{ id?: string; name?: string } | null>(null);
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
        <Button variant="primary" icon={<Plus />} onClick={() => setNaming({})}>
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
              { header: 'Name', cell: (team) => team.name, className: 'min-w-24 font-medium wrap-anywhere' },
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
              {
                header: 'People',
                className: 'max-md:hidden',
                numeric: true,
                cell: ({ id, name }) => (
                  <Link
                    className="link inline-block min-w-6"
                    href={`/settings/people?q=${encodeURIComponent(name)}`}
                    aria-label={`${countOf(membersOf(id) ?? 0, 'person', 'people')} in ${name}`}
                  >
                    {membersOf(id)}
                  </Link>
                ),
              },
              {
                header: 'Actions',
                hideHeader: true,
                numeric: true,
                cell: (team) => (
                  <Button size="sm" aria-label={`Rename ${team.name}`} onClick={() => setNaming(team)}>
                    Rename
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {naming && <TeamName team={naming} onClose={() => setNaming(null)} />}
    </Card>
  );
}

function TeamName({
  team: { id, name },
  onClose,
}: {
  team: { id?: string; name?: string };
  onClose: () => void;
}): ReactNode {
  const options = { onSuccess: onClose, meta: { inlineError: true } };
  const create = useMutation(trpc.access.createTeam.mutationOptions(options));
  const rename = useMutation(trpc.access.changeTeam.mutationOptions(options));
  return (
    <FormDialog
      title={id ? `Rename ${name}` : 'New team'}
      description={id && 'Configuration files name teams, so change it in yours too.'}
      submitLabel={id ? 'Rename team' : 'Create team'}
      mutation={id ? rename : create}
      onClose={onClose}
      onSubmit={(form) =>
        id ? rename.mutate({ id, name: textOf(form, 'name') }) : create.mutate({ name: textOf(form, 'name') })
      }
    >
      <Field label="Name">
        <Input name="name" defaultValue={name} maxLength={100} required />
      </Field>
    </FormDialog>
  );
}
