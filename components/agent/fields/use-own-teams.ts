import { useTeamOptions } from '@/components/client/use-teams';
import { useCan, useViewer } from '@/components/client/viewer';
import type { Option } from '@/components/ui/field';

/** The teams whose agents the viewer may manage. */
export function useOwnTeams(): Option[] {
  const { teamIds } = useViewer();
  const managesAll = useCan('agents.manage_all');
  return useTeamOptions().filter(({ value }) => managesAll || teamIds.includes(value));
}
