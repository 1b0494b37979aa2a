import { useQuery } from '@tanstack/react-query';
import { demo } from './client';

/** How far the demo is with playing its past runs. */
export function useHistory(): { filling: boolean; fraction: number; played: number; total: number } {
  const { data } = useQuery(
    demo.history.queryOptions(undefined, {
      refetchInterval: (query) => (query.state.data?.state === 'filling' ? 2000 : false),
    }),
  );
  const { played = 0, total = 0 } = data ?? {};
  return { filling: data?.state === 'filling', fraction: total > 0 ? played / total : 0, played, total };
}
