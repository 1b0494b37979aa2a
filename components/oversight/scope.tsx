import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useRange } from '@/components/adoption/range';
import { DownloadButton } from '@/components/ui/download-button';
import { useUrlState } from '@/components/ui/use-url-state';

/** The days and the queue that the address asks for. */
export function useScope(): ReturnType<typeof useRange> & { queueKey?: string } {
  const [queueKey] = useUrlState('queue');
  return { ...useRange(), queueKey: queueKey || undefined };
}

export type Narrowing = Partial<Record<'queue' | 'person' | 'action' | 'only' | 'from' | 'to', string>>;

/** Returns a function that gives the address of the decisions behind a figure. */
export function useDecisionsHref(): (narrowing?: Narrowing) => string {
  const params = useSearchParams();
  const kept = [...params].filter(([name]) => ['from', 'to', 'queue'].includes(name));
  return (narrowing) =>
    `/oversight?${new URLSearchParams({ tab: 'decisions', ...Object.fromEntries(kept), ...narrowing })}`;
}

export function CsvButton({ table }: { table: 'queues' | 'reviewers' | 'days' | 'backlog' }): ReactNode {
  const given = Object.entries({ table, ...useScope() }).flatMap(([name, value]) =>
    value ? [[name, value]] : [],
  );
  return (
    <DownloadButton
      variant="ghost"
      size="sm"
      aria-label={`Export the ${table} as CSV`}
      href={`/api/v1/oversight/export?${new URLSearchParams(given)}`}
    >
      CSV
    </DownloadButton>
  );
}
