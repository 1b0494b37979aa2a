import { useQuery } from '@tanstack/react-query';
import { trpc } from '@/components/client/trpc';
import { useAgents } from '@/components/client/use-agents';
import type { Option } from '@/components/ui/field';
import type { Stop } from '@/server/domain/stop-switch';

export const SCOPES: Record<Stop['scope'], string> = {
  agent: 'Agent or tool server',
  capability: 'Skill',
  tool: 'Tool',
  use_case: 'Use case',
  everything: 'Everything',
};

/** What a switch of each scope can be aimed at. */
export function useStopTargets(): Record<Stop['scope'], Option[]> {
  const agents = useAgents();
  const tools = useQuery(trpc.tools.list.queryOptions()).data?.items ?? [];
  const servers = new Map(tools.map(({ serverId, serverName }) => [serverId, `${serverName} (tool server)`]));
  const useCases = useQuery(trpc.policy.useCaseNames.queryOptions()).data?.items ?? [];
  return {
    agent: [
      ...agents.map(({ id, name }) => ({ value: id, label: name })),
      ...[...servers].map(([value, label]) => ({ value, label })),
    ],
    tool: tools.map(({ id, serverName, title }) => ({ value: id, label: `${serverName}: ${title}` })),
    capability: agents.flatMap((agent) =>
      agent.skills.map(({ id, name }) => ({ value: id, label: `${agent.name}: ${name}` })),
    ),
    use_case: useCases.map(({ key, name }) => ({ value: key, label: name })),
    everything: [],
  };
}
