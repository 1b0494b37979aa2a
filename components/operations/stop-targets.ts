import { useQuery } from '@tanstack/react-query';
import { trpc } from '@/components/client/trpc';
import { useAgents } from '@/components/client/use-agents';
import type { Option } from '@/components/ui/field';
import type { Stop } from '@/server/domain/stop-switch';

export const SCOPES: Record<Stop['scope'], string> = {
  agent: 'Agent',
  capability: 'Skill',
  use_case: 'Use case',
  everything: 'Everything',
};

/** What a switch of each scope can be aimed at. */
export function useStopTargets(): Record<Stop['scope'], Option[]> {
  const agents = useAgents();
  const useCases = useQuery(trpc.policy.useCaseNames.queryOptions()).data?.items ?? [];
  return {
    agent: agents.map(({ id, name }) => ({ value: id, label: name })),
    capability: agents.flatMap((agent) =>
      agent.skills.map(({ id, name }) => ({ value: id, label: `${agent.name}: ${name}` })),
    ),
    use_case: useCases.map(({ key, name }) => ({ value: key, label: name })),
    everything: [],
  };
}
