import { useQuery } from '@tanstack/react-query';
import { trpc } from '@/components/client/trpc';
import type { Run } from './types';

/** Who is able to review can change without the run changing, so an open review is also polled. */
const OPEN_REVIEW_POLL_MS = 10_000;

export function useRun(id: string): { data: Run | undefined; error: unknown; refetch(): unknown } {
  return useQuery(
    trpc.runs.get.queryOptions(
      { id },
      {
        refetchInterval: ({ state }) =>
          state.data?.reviews.some((review) => review.state === 'open') ? OPEN_REVIEW_POLL_MS : false,
      },
    ),
  );
}
