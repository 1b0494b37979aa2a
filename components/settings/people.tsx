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
import { Time } from '@/components/ui/time';
import { useUrlState } from '@/components/ui/use-url-state';
import { PersonActions } from './person-actions';
import { PersonDialog, type Person } from './person-dialog';
import { RoleBadges } from './roles';
import { SsoRequests } from './sso-requests';

const SHOWN = 200;
/** Invitations and sign-ins change the page without a hint. */
const POLL_MS = 5000;
const WAYS = { password: 'Password', sso: 'Single sign-on', invited: 'Invited' };

export function People(): ReactNode {
  const people = useQuery(
    trpc.access.people.queryOptions(undefined, { refetchInterval: POLL_MS, meta: { live: ['policy'] } }),
  );
  const teams = useTeamOptions();
  const teamName = (id: string): string | undefined => teams.find(({ value }) => value === id)?.label;
  const [search, setSearch] = useUrlState('q');
  const [editing, setEditing] = useState<Person | 'new' | null>(null);
  const matches = ({ name, email, roles, teamId, otherTeamIds }: Person): boolean =>
    [name, email, ...(roles.length > 0 ? roles : ['no role']), ...[teamId, ...otherTeamIds].map(teamName)]
      .join(' ')
      .toLowerCase()
      .includes(search.trim().toLowerCase());
  const found = people.data?.items.filter(matches) ?? [];
  return (
    <>
      <SsoRequests people={people.data?.items ?? []} pollMs={POLL_MS} />
      <Card
        flush
        title="People"
        description={
          found.length > SHOWN && `The first ${SHOWN} of ${found.length}. Search to find the others.`
        }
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
              Invite
            </Button>
          </>
        }
      >
        <Loaded query={people}>
          {() => (
            <Table
              label="People"
              rows={found.slice(0, SHOWN)}
              rowKey={(person) => person.id}
              empty={
                <EmptyState title="Nobody matches">
                  Try part of a name, an address, a role or a team.
                </EmptyState>
              }
              columns={[
                {
                  header: 'Name',
                  className: 'min-w-36',
                  cell: ({ name, email, disabled, expiresAt, auditScope, grants }) => (
                    <>
                      <p className="flex flex-wrap items-center gap-x-2 font-medium wrap-anywhere">
                        {name}
                        {disabled && <Badge icon={<Ban />}>Disabled</Badge>}
                        {grants.includes('content.read') && <Badge>Reads content</Badge>}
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
                  cell: ({ teamId }) => teamName(teamId),
                },
                {
                  header: 'Signs in by',
                  className: 'max-md:hidden',
                  cell: ({ signsInBy, lastSignInAt, linkExpiresAt }) => (
                    <>
                      <p>{WAYS[signsInBy]}</p>
                      <p className="text-xs text-muted">
                        {signsInBy === 'invited' ? (
                          linkExpiresAt && Date.parse(linkExpiresAt) > people.dataUpdatedAt ? (
                            `Link works until ${formatTime(linkExpiresAt)}`
                          ) : (
                            'Needs a new link'
                          )
                        ) : lastSignInAt ? (
                          <>
                            Signed in <Time at={lastSignInAt} relative />
                          </>
                        ) : (
                          'Not yet'
                        )}
                      </p>
                    </>
                  ),
                },
                {
                  header: 'Actions',
                  hideHeader: true,
                  numeric: true,
                  cell: (person) => (
                    <div className="flex justify-end gap-1">
                      <Button size="sm" aria-label={`Edit ${person.name}`} onClick={() => setEditing(person)}>
                        Edit
                      </Button>
                      <PersonActions person={person} />
                    </div>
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
    </>
  );
}
