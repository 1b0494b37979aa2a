import { useSearchParams } from 'next/navigation';
import { setUrlParams } from '@/components/ui/use-url-state';
import { FILTER_NAMES } from '@/server/domain/evidence/filter';

export type UrlFilter = Partial<Record<(typeof FILTER_NAMES)[number], string>>;

/** Unchecked: the server refuses a bad value by name, where dropping it would show the wrong runs. */
export function useFilter(): UrlFilter {
  const entries = [...useSearchParams()].filter(
    ([name, value]) => value && FILTER_NAMES.some((known) => known === name),
  );
  return Object.fromEntries(entries);
}

export const clearFilter = (): void =>
  setUrlParams(Object.fromEntries(FILTER_NAMES.map((name) => [name, null])));
