'use client';

import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { countOf, formatCount } from '@/components/ui/format';

type Status = Outputs['discovery']['status'];

const DISMISSED = 'signalbox.search-warning';

const isBusy = (status: Status | undefined): boolean =>
  status?.state === 'loading' || Boolean(status?.index && status.index.done < status.index.total);

function useStatus(): UseQueryResult<Status, unknown> {
  return useQuery(
    trpc.discovery.status.queryOptions(undefined, {
      refetchInterval: ({ state }) => (isBusy(state.data) ? 2000 : 60_000),
    }),
  );
}

function sentenceOf({ state, model, reason, index }: Status): string {
  if (state === 'off') return 'Search matches words only, because the embedding model is switched off.';
  if (state === 'loading') return 'Search matches words only while the embedding model loads.';
  if (state === 'failed')
    return `Search matches words only, because the embedding model ${model ? `${model} ` : ''}cannot be used${reason ? `: ${reason}` : ''}.`;
  const progress =
    index && index.done < index.total
      ? ` Indexed ${formatCount(index.done)} of ${countOf(index.total, 'skill')}.`
      : '';
  return `Search matches meaning and words${model ? `, with ${model}` : ''}.${progress}`;
}

/** How search works just now, in a sentence. */
export function SearchStatus(): ReactNode {
  const { data } = useStatus();
  return <p className="min-h-5 normal-nums">{data && sentenceOf(data)}</p>;
}

/** Tells those who can mend it that the model is missing. The catalog says so to everyone. */
export function ModelWarning(): ReactNode {
  const { data } = useStatus();
  const [dismissed, setDismissed] = useState(false);
  const onCatalog = usePathname() === '/catalog';
  if (!data?.reason || onCatalog || dismissed || sessionStorage.getItem(DISMISSED)) return null;
  const dismiss = (): void => {
    sessionStorage.setItem(DISMISSED, 'yes');
    setDismissed(true);
  };
  return (
    <Callout
      tone="warn"
      className="print:hidden"
      action={<Button size="sm" variant="ghost" icon={<X />} aria-label="Dismiss" onClick={dismiss} />}
    >
      {sentenceOf(data)} Signalbox keeps trying. SIGNALBOX_EMBEDDING_MODEL can also name a folder, or be none.
    </Callout>
  );
}
