import { useQuery } from '@tanstack/react-query';
import type { Option } from '@/components/ui/field';
import { trpc } from './trpc';

/** The queues that the viewer oversees, as options; none until they have loaded. */
export function useQueueOptions(): Option[] {
  const { data } = useQuery(trpc.queues.list.queryOptions());
  return data?.items.map(({ key, name }) => ({ value: key, label: name })) ?? [];
}
