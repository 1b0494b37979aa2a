import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { trpc } from '@/components/client/trpc';
import type { FirstSteps } from '@/server/insights/first-steps';
import { ESSENTIAL } from './steps';

/** A step may be done from a terminal or by a colleague, and not every one of them sends a hint. */
const POLL_MS = 5000;

export function useFirstSteps(enabled = true): UseQueryResult<FirstSteps, unknown> {
  return useQuery(
    trpc.access.firstSteps.queryOptions(undefined, {
      enabled,
      refetchInterval: ({ state }) => (ESSENTIAL.every(({ key }) => state.data?.done[key]) ? false : POLL_MS),
    }),
  );
}
