import { useQuery } from '@tanstack/react-query';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';

/** Whoever could lift it should not have to learn of it from a list of failed runs. */
export function EverythingStoppedBanner(): ReactNode {
  const [mayLift, isThere] = [useCan('stops.manage'), usePathname() === '/operations'];
  const { data } = useQuery(trpc.policy.stops.queryOptions(undefined, { enabled: mayLift }));
  const stop = data?.items.find(({ scope }) => scope === 'everything');
  if (!stop || isThere) return null;
  return (
    <Callout
      tone="danger"
      title="Everything is stopped"
      action={<ButtonLink href="/operations?tab=containment">See the switch</ButtonLink>}
    >
      <p className="written">{stop.reason}</p>
    </Callout>
  );
}
