import { useQuery } from '@tanstack/react-query';
import { trpc } from '@/components/client/trpc';
import type { Option } from '@/components/ui/field';

/** The use cases that the viewer may pick; none until they have loaded. */
export function useUseCaseOptions(): Option[] {
  const { data } = useQuery(trpc.policy.useCases.queryOptions());
  return data?.items.map(({ key, name }) => ({ value: key, label: name })) ?? [];
}

/** Names a use case by its key. One that the viewer may not know of keeps its key. */
export function useUseCaseName(): (key: string) => string {
  const { data } = useQuery(trpc.policy.useCaseNames.queryOptions());
  return (key) => data?.items.find((one) => one.key === key)?.name ?? key;
}
