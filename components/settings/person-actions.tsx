import { useMutation, useQuery } from '@tanstack/react-query';
import { Ellipsis, Link2, LogOut, Users } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { GroupList } from '@/components/access/group-list';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Fact, Facts } from '@/components/ui/card';
import { Dialog, FormDialog } from '@/components/ui/dialog';
import { Menu, MenuItem } from '@/components/ui/menu';
import { Loaded } from '@/components/ui/states';
import { LinkDialog } from './link-dialog';
import type { Person } from './person-dialog';
import { toastEnded } from './sessions';

export function PersonActions({ person }: { person: Person }): ReactNode {
  const { id, name, signsInBy } = person;
  const [showing, setShowing] = useState(false);
  const link = useMutation(trpc.access.issueLink.mutationOptions({ gcTime: 0 }));
  const signOut = useMutation(trpc.access.endAllSessions.mutationOptions({ onSuccess: toastEnded }));
  return (
    <>
      <Menu
        trigger={
          <Button
            size="sm"
            variant="ghost"
            icon={<Ellipsis />}
            aria-label={`More for ${name}`}
            busy={link.isPending}
          />
        }
      >
        {signsInBy === 'sso' ? (
          <MenuItem icon={<Users />} onSelect={() => setShowing(true)}>
            Identity and groups
          </MenuItem>
        ) : (
          <MenuItem icon={<Link2 />} onSelect={() => link.mutate({ id })}>
            {signsInBy === 'invited' ? 'New invitation link' : 'Password reset link'}
          </MenuItem>
        )}
        <MenuItem icon={<LogOut />} onSelect={() => signOut.mutate({ id })}>
          End their sessions
        </MenuItem>
      </Menu>
      {link.data && <LinkDialog link={link.data} onClose={link.reset} />}
      {showing && <Identity person={person} onClose={() => setShowing(false)} />}
    </>
  );
}

function Identity({ person: { id, name }, onClose }: { person: Person; onClose: () => void }): ReactNode {
  const identity = useQuery(trpc.access.ssoIdentity.queryOptions({ id }));
  const [confirming, setConfirming] = useState(false);
  const disconnect = useMutation(
    trpc.access.disconnect.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  if (confirming)
    return (
      <FormDialog
        danger
        title={`Disconnect ${name} from single sign-on?`}
        description="They are signed out. The account keeps its roles and keys, and needs an invitation link. To take access away, disable it instead."
        submitLabel="Disconnect"
        mutation={disconnect}
        onClose={onClose}
        onSubmit={() => disconnect.mutate({ id })}
      />
    );
  return (
    <Dialog title={name} description="As of their last sign-in." onClose={onClose}>
      <Loaded query={identity}>
        {({ issuer, subject, groups }) => (
          <div className="grid grid-cols-1 gap-4">
            <Facts>
              <Fact label="Issuer">{issuer}</Fact>
              <Fact label="Subject">{subject}</Fact>
            </Facts>
            <GroupList open groups={groups} />
            <Button className="w-fit" onClick={() => setConfirming(true)}>
              Disconnect
            </Button>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
