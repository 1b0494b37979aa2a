'use client';

import { useQuery } from '@tanstack/react-query';
import { Ban, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useTeamOptions } from '@/components/client/use-teams';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { formatTime } from '@/components/ui/format';
import { Card } from '@/components/ui/card';
import { Input } from '@/components/ui/field';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { useUrlState } from '@/components/ui/use-url-state';
import { PersonDialog, type Person } from './person-dialog';
import { RoleBadges } from './roles';

export function People(): ReactNode {
  const people = useQuery(trpc.access.people.queryOptions());
  const teams = useTeamOptions();
  const [search, setSearch] = useUrlState('q');
  const [editing, setEditing] = useState<Person | 'new' | null>(null);
  const matches = ({ name, email, roles }: Person): boolean =>
    [name, email, ...roles].join(' ').toLowerCase().includes(search.trim().toLowerCase());
  return (
    <Card
      flush
      title="People"
      actions={
        <>
          <Input
            type="search"
            aria-label="Find a person"
            placeholder="Find a person"
            defaultValue={search}
            onChange={(event) => setSearch(event.target.value)}
            className="w-44"
          />
          <Button variant="primary" icon={<Plus />} onClick={() => setEditing('new')}>
            Add person
          </Button>
        </>
      }
    >
      <Loaded query={people}>
        {({ items }) => (
          <Table
            label="People"
            rows={items.filter(matches)}
            rowKey={(person) => person.id}
            empty={<EmptyState title="Nobody matches">Try part of a name, an address or a role.</EmptyState>}
            columns={[
              {
                header: 'Name',
                cell: ({ name, email, disabled, expiresAt, auditScope }) => (
                  <>
                    <p className="flex items-center gap-2 font-medium wrap-anywhere">
                      {name}
                      {disabled && <Badge icon={<Ban />}>Disabled</Badge>}
                      {auditScope && <Badge>Limited</Badge>}
                      {expiresAt && <Badge>Until {formatTime(expiresAt)}</Badge>}
                    </p>
                    <p className="text-xs text-muted wrap-anywhere">{email}</p>
                  </>
                ),
              },
              { header: 'Roles', cell: (person) => <RoleBadges roles={person.roles} /> },
              {
                header: 'Team',
                className: 'max-md:hidden',
                cell: ({ teamId }) => teams.find(({ value }) => value === teamId)?.label,
              },
              {
                header: 'Reads content',
                className: 'max-md:hidden',
                cell: ({ grants }) => (grants.includes('content.read') ? 'Other people’s too' : 'Their own'),
              },
              {
                header: 'Actions',
                hideHeader: true,
                numeric: true,
                cell: (person) => (
                  <Button size="sm" aria-label={`Edit ${person.name}`} onClick={() => setEditing(person)}>
                    Edit
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {editing && (
        <PersonDialog person={editing === 'new' ? undefined : editing} onClose={() => setEditing(null)} />
      )}
    </Card>
  );
}
