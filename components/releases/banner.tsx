import { useQuery } from '@tanstack/react-query';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';

const EDITORS = /^\/(workflows|knowledge$|settings\/(use-cases|models|review-rules|configuration))/;

/** On the screens that change a release, says that a save will not be live. */
export function CandidateBanner(): ReactNode {
  const [maySave, maySee] = [useCan('workflows.manage'), useCan('releases.read')];
  const enabled = EDITORS.test(usePathname()) && maySave;
  const { data } = useQuery(trpc.releases.gathering.queryOptions(undefined, { enabled }));
  if (!enabled || !data) return null;
  return (
    <Callout tone="accent" action={maySee && <ButtonLink href="/releases">See the candidate</ButtonLink>}>
      {data.canary
        ? `The candidate “${data.name}” is on canary. Workflows, use cases, routes, prompts, rules and the snapshot served cannot change until it ends.`
        : `Changes to workflows, use cases, routes, prompts, rules and the snapshot served gather in the candidate “${data.name}”. They go live when it is promoted.`}
    </Callout>
  );
}
