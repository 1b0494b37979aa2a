import { useSearchParams } from 'next/navigation';

/** The address of the page takes the same names as the API, so any figure can link to its runs. */
export const FILTER_NAMES = [
  'status',
  'reason',
  'teamId',
  'agentId',
  'principalId',
  'useCase',
  'shape',
  'origin',
  'from',
  'to',
] as const;

export type RunFilters = Partial<Record<(typeof FILTER_NAMES)[number], string>>;

/** Unchecked: the server refuses a bad value by name, where dropping it would show the wrong runs. */
export function useRunFilters(): RunFilters {
  const params = useSearchParams();
  return Object.fromEntries(
    FILTER_NAMES.flatMap((name) => (params.get(name) ? [[name, params.get(name)]] : [])),
  );
}
