import { useSearchParams } from 'next/navigation';
import { useCallback } from 'react';

export function readUrlParam(name: string): string | null {
  return new URLSearchParams(window.location.search).get(name);
}

/** Changes several parameters at once, with no trip to the server. Null or '' removes one. */
export function setUrlParams(
  changes: Record<string, string | null>,
  history: 'push' | 'replace' = 'replace',
): void {
  const url = new URL(window.location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  window.history[history === 'push' ? 'pushState' : 'replaceState'](null, '', url);
}

/**
 * One parameter of the address, left out while it has its default. It changes in a transition, so a text
 * box keeps its own state and writes here.
 */
export function useUrlState(name: string, fallback = ''): [string, (value: string | null) => void] {
  const value = useSearchParams().get(name) ?? fallback;
  const set = useCallback(
    (next: string | null) => setUrlParams({ [name]: next === fallback ? null : next }),
    [name, fallback],
  );
  return [value, set];
}

/** The same for one of a fixed set. The first is the default, and stands in for anything unknown. */
export function useUrlChoice<const T extends string>(
  name: string,
  choices: readonly [T, ...T[]],
): [T, (value: T) => void] {
  const [value, set] = useUrlState(name, choices[0]);
  return [choices.find((choice) => choice === value) ?? choices[0], set];
}
