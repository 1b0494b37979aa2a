import { formatDay } from '@/components/ui/format';
import { useUrlState } from '@/components/ui/use-url-state';
import type { AdoptionTable } from '@/server/insights/export';
import type { Range } from '@/server/insights/range';

export const viewerZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Rollups follow the events by about a second, and send no hint. */
export const FOLLOWING = { refetchInterval: 5000 };

/** A day in the browser's calendar, as YYYY-MM-DD. Days and months out of range carry over. */
export function dayAt(year: number, month: number, day: number): string {
  return new Date(Date.UTC(year, month, day)).toISOString().slice(0, 10);
}

export function formatDays({ from, to }: { from: string; to: string }): string {
  return from === to
    ? formatDay(to, true)
    : `${formatDay(from, from.slice(0, 4) !== to.slice(0, 4))} to ${formatDay(to, true)}`;
}

/** The range in the address. With none, the server takes the last 30 days. */
export function useRange(): { from?: string; to?: string; zone: string } {
  const [[from], [to]] = [useUrlState('from'), useUrlState('to')];
  return { from: from || undefined, to: to || undefined, zone: viewerZone() };
}

/** The runs behind a figure. */
export function runsHref(
  { start, end }: Pick<Range, 'start' | 'end'>,
  filter: Record<string, string> = {},
): string {
  return `/runs?${new URLSearchParams({ ...filter, from: start, to: end })}`;
}

export function csvHref({ from, to, zone }: Range, table: AdoptionTable): string {
  return `/api/v1/adoption/export?${new URLSearchParams({ table, from, to, zone })}`;
}
