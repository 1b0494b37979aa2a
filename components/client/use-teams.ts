import { useQuery } from '@tanstack/react-query';
import type { Option } from '@/components/ui/field';
import { trpc } from './trpc';

/** Every team as an option; none until they have loaded. */
export function useTeamOptions(): Option[] {
  const { data } = useQuery(trpc.access.teams.queryOptions());
  return data?.items.map(({ id, name }) => ({ value: id, label: name })) ?? [];
}
