import { useSearchParams } from 'next/navigation';
import type { Inputs } from '@/components/client/trpc';

/** The address of the page takes the same names as the API, so any figure can link to its runs. */
export const FILTER_NAMES = [
  'status',
  'reason',
  'teamId',
  'agentId',
  'principalId',
  'caseId',
  'useCase',
  'minUsd',
  'maxUsd',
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

export function queryOf({ minUsd, maxUsd, ...rest }: RunFilters): Inputs['runs']['list'] {
  const amountOf = (text?: string): number | undefined => (text ? Number(text) : undefined);
  return { ...(rest as Inputs['runs']['list']), minUsd: amountOf(minUsd), maxUsd: amountOf(maxUsd) };
}
