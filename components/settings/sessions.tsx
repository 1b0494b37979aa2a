'use client';

import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { closeSession } from '@/components/access/session';
import { trpc } from '@/components/client/trpc';
import { useCan, useViewer } from '@/components/client/viewer';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Input } from '@/components/ui/field';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { toast } from '@/components/ui/toast';
import { useUrlState } from '@/components/ui/use-url-state';

export const toastEnded = ({ ended }: { ended: number }): void =>
  toast(
    ended === 0
      ? 'There was no session to end.'
      : `Ended ${ended === 1 ? 'one session' : `${ended} sessions`}.`,
  );

export function Sessions(): ReactNode {
  const { id } = useViewer();
  const isAdmin = useCan('access.manage');
  const [search, setSearch] = useUrlState('q');
  const endOthers = useMutation(trpc.access.endAllSessions.mutationOptions({ onSuccess: toastEnded }));
  return (
    <div className="grid grid-cols-1 gap-5">
      <Card
        flush
        title="Your sessions"
        description="The browsers in which you are signed in. End any that you do not know."
        actions={
          <Button busy={endOthers.isPending} onClick={() => endOthers.mutate({ id })}>
            End all others
          </Button>
        }
      >
        <SessionTable of="me" />
      </Card>
      {isAdmin && (
        <Card
          flush
          title="Everyone’s sessions"
          description="Ending one does not stop its owner from signing in again. For that, disable them under People."
          actions={
            <Input
              type="search"
              aria-label="Find a person"
              placeholder="Find a person"
              maxLength={200}
              className="w-44"
              defaultValue={search}
              onChange={(event) => setSearch(event.target.value)}
            />
          }
        >
          <SessionTable of="everyone" q={search || undefined} />
        </Card>
      )}
    </div>
  );
}

function SessionTable({ of, q }: { of: 'me' | 'everyone'; q?: string }): ReactNode {
  const sessions = useQuery(
    trpc.access.sessions.queryOptions({ of, q }, { placeholderData: keepPreviousData }),
  );
  const end = useMutation(trpc.access.endSession.mutationOptions({ onSuccess: toastEnded }));
  return (
    <Loaded query={sessions}>
      {({ items, total }) => (
        <>
          <Table
            label={of === 'me' ? 'Your sessions' : 'Everyone’s sessions'}
            rows={items}
            rowKey={(session) => session.id}
            empty={
              <EmptyState title="No session matches">Try part of a name or an e-mail address.</EmptyState>
            }
            columns={[
              {
                header: of === 'me' ? 'Browser' : 'Person',
                cell: ({ personName, browser, address, current }) => (
                  <>
                    <p className="flex flex-wrap items-center gap-x-2 font-medium wrap-anywhere">
                      {of === 'me' ? (browser ?? 'Unknown browser') : personName}
                      {current && <Badge tone="accent">This one</Badge>}
                    </p>
                    <p className="text-xs text-muted wrap-anywhere">
                      {[of !== 'me' && browser, address].filter(Boolean).join(' · ')}
                    </p>
                  </>
                ),
              },
              {
                header: 'Signed in',
                className: 'max-md:hidden',
                cell: ({ createdAt, method }) => (
                  <>
                    <Time at={createdAt} />
                    <p className="text-xs text-muted">
                      {method === 'sso' ? 'By single sign-on' : 'With a password'}
                    </p>
                  </>
                ),
              },
              { header: 'Last used', cell: ({ lastUsedAt }) => <Time at={lastUsedAt} relative /> },
              {
                header: 'Expires',
                className: 'max-md:hidden',
                cell: ({ expiresAt }) => <Time at={expiresAt} />,
              },
              {
                header: 'Actions',
                hideHeader: true,
                numeric: true,
                cell: ({ id, current }) => (
                  <Button size="sm" onClick={() => (current ? void closeSession() : end.mutate({ id }))}>
                    {current ? 'Sign out' : 'End'}
                  </Button>
                ),
              },
            ]}
          />
          {total > items.length && (
            <p className="border-t px-4 py-2 text-xs text-muted">
              The {items.length} most lately used, of {total}.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}
