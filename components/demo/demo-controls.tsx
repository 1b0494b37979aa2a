import { useMutation, useQuery } from '@tanstack/react-query';
import { ChevronDown, FlaskConical, LoaderCircle, UsersRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { openSession } from '@/components/access/session';
import { useViewer } from '@/components/client/viewer';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Menu, MenuItem, MenuLabel } from '@/components/ui/menu';
import { demo } from './client';
import { useHistory } from './use-history';

/** The demo's part of the header. */
export function DemoControls(): ReactNode {
  const { filling, fraction } = useHistory();
  return (
    <>
      <Link href="/example" title="About the example company" className="flex h-8 items-center">
        <Badge tone="warn" icon={filling ? <LoaderCircle className="animate-spin" /> : <FlaskConical />}>
          Example data
          {filling && <span className="max-md:hidden">· filling history {Math.floor(fraction * 100)}%</span>}
        </Badge>
      </Link>
      <RoleSwitcher />
    </>
  );
}

function RoleSwitcher(): ReactNode {
  const viewer = useViewer();
  const accounts = useQuery(demo.accounts.queryOptions()).data ?? [];
  const switching = useMutation({
    mutationFn: openSession,
    onSuccess: () => window.location.assign('/'),
  });
  return (
    <Menu
      trigger={
        <Button
          variant="ghost"
          icon={<UsersRound />}
          busy={switching.isPending}
          aria-label={`Switch role from ${viewer.name}`}
          className="max-md:px-2"
        >
          <span className="flex items-center gap-1 max-md:hidden">
            {viewer.name}
            <ChevronDown className="size-3.5" />
          </span>
        </Button>
      }
    >
      <MenuLabel>See Signalbox as</MenuLabel>
      {accounts.map(({ id, name, team, customerName, email, password }) => (
        <MenuItem key={id} current={id === viewer.id} onSelect={() => switching.mutate({ email, password })}>
          {name} <span className="text-xs text-muted">{customerName ?? team}</span>
        </MenuItem>
      ))}
    </Menu>
  );
}
