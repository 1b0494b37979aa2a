import { useQuery } from '@tanstack/react-query';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useViewer } from '@/components/client/viewer';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { RESTORE_PATH } from '@/server/domain/restore';
import { can } from '@/server/domain/roles';

const POLL_MS = { stopped: 5000, running: 60_000 };

export function DispatchBanner(): ReactNode {
  const mayRelease = can(useViewer(), 'stops.manage');
  const isThere = usePathname() === RESTORE_PATH;
  const { data } = useQuery(
    trpc.restore.dispatch.queryOptions(undefined, {
      refetchInterval: ({ state }) => POLL_MS[state.data?.stopped ? 'stopped' : 'running'],
      meta: { live: [] },
    }),
  );
  if (!data?.stopped || isThere) return null;
  return (
    <Callout
      tone="warn"
      title="Dispatch is stopped"
      action={mayRelease && <ButtonLink href={RESTORE_PATH}>Review the restore</ButtonLink>}
    >
      The database was restored to an earlier state. Requests are accepted, and wait until an operator
      releases it.
    </Callout>
  );
}
