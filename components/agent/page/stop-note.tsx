import type { ReactNode } from 'react';
import { useCan } from '@/components/client/viewer';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import type { Agent } from '../types';

/** A stopped agent still answers its probes, so nothing else on its page says why it gets no calls. */
export function StopNote({ agent }: { agent: Agent }): ReactNode {
  const mayLift = useCan('stops.manage');
  const skills = agent.versions.flatMap(({ version, skills }) =>
    skills.filter(({ stopped }) => stopped).map(({ name }) => `“${name}” in version ${version}`),
  );
  if (!agent.stopped && skills.length === 0) return null;
  return (
    <Callout
      tone="warn"
      title={`A stop switch forbids calls to ${agent.stopped ? 'this agent' : skills.join(', ')}`}
      action={mayLift && <ButtonLink href="/operations?tab=containment">See the switch</ButtonLink>}
    >
      It holds until an operator lifts it.
    </Callout>
  );
}
