import { useQuery } from '@tanstack/react-query';
import { trpc } from '@/components/client/trpc';
import type { Option } from '@/components/ui/field';

/** The use cases that the viewer may pick; none until they have loaded. */
export function useUseCaseOptions(): Option[] {
  const { data } = useQuery(trpc.policy.useCases.queryOptions());
  return data?.items.map(({ key, name }) => ({ value: key, label: name })) ?? [];
}
