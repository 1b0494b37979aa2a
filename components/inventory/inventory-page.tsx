'use client';

import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { Download, History } from 'lucide-react';
import { useDeferredValue, useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { DownloadButton } from '@/components/ui/download-button';
import { Field, Input, Select } from '@/components/ui/field';
import { countOf } from '@/components/ui/format';
import { itemsOf } from '@/components/ui/keyset-list';
import { Page, PageHeader } from '@/components/ui/page';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { useUrlChoice, useUrlState } from '@/components/ui/use-url-state';
import { Actions } from './actions';
import { Matrix, domainLabel } from './matrix';

const TIER_OPTIONS = (['', '1', '2', '3'] as const).map((value) => ({
  value,
  label: value ? `Tier ${value}` : 'Every tier',
}));

/** As a date field holds it, in the viewer's zone. */
const toLocal = (at: Date): string =>
  new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

function momentOf(text: string): Date | undefined {
  const at = new Date(text);
  return at.getFullYear() >= 1970 && at.getFullYear() <= 9999 ? at : undefined;
}

export function InventoryPage(): ReactNode {
  const [asked, setAt] = useUrlState('at');
  const [q, setQ] = useUrlState('q');
  const [domain, setDomain] = useUrlState('domain');
  const [tier, setTier] = useUrlChoice('tier', ['', '1', '2', '3']);
  // The date field keeps what is being typed, so only this empties it.
  const [resets, setResets] = useState(0);
  const at = momentOf(asked);
  const filter = {
    at: at?.toISOString(),
    q: useDeferredValue(q) || undefined,
    domain: domain || undefined,
    tier: tier || undefined,
  };
  const query = useInfiniteQuery(
    trpc.tools.inventory.infiniteQueryOptions(filter, {
      getNextPageParam: (page) => page.nextCursor,
      placeholderData: keepPreviousData,
    }),
  );
  const first = query.data?.pages[0];
  const domains = new Set([...(first?.matrix.map((row) => row.domain) ?? []), domain].filter(Boolean));
  const given = Object.entries(filter).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return (
    <Page>
      <PageHeader
        title="Inventory"
        description="Every action that an agent or a plan can take, who may trigger it, and what controls it."
        actions={
          <DownloadButton icon={<Download />} href={`/api/v1/inventory/export?${new URLSearchParams(given)}`}>
            Export CSV
          </DownloadButton>
        }
      />
      <div role="search" aria-label="Filters" className="grid grid-cols-2 gap-3 lg:grid-cols-4">
        <Field label="Agent, team or action" className="max-lg:col-span-2">
          <Input type="search" maxLength={200} value={q} onChange={(event) => setQ(event.target.value)} />
        </Field>
        <Field label="Data domain">
          <Select
            value={domain}
            onChange={setDomain}
            options={[
              { value: '', label: 'Every domain' },
              ...[...domains].map((value) => ({ value, label: domainLabel(value) })),
            ]}
          />
        </Field>
        <Field label="Tier">
          <Select value={tier} onChange={setTier} options={TIER_OPTIONS} />
        </Field>
        <Field label="As it was on" optional className="max-lg:col-span-2">
          <Input
            key={resets}
            type="datetime-local"
            defaultValue={at && toLocal(at)}
            onChange={(event) => {
              const moment = momentOf(event.target.value);
              if (moment) setAt(moment.toISOString());
            }}
          />
        </Field>
      </div>
      {at && (
        <Callout
          action={
            <Button
              size="sm"
              icon={<History />}
              onClick={() => {
                setAt(null);
                setResets(resets + 1);
              }}
            >
              Back to now
            </Button>
          }
        >
          As it was on <Time at={at} />
          {first && !query.isPlaceholderData && `, under release ${first.release}`}.
        </Callout>
      )}
      <Loaded query={{ data: first, error: query.error, refetch: query.refetch }}>
        {({ matrix, total }) => (
          <>
            {matrix.length > 0 && <Matrix rows={matrix} domain={domain} tier={tier} />}
            <Card flush title={countOf(total, 'action')} description="The riskiest first.">
              {total > 0 ? (
                <Actions actions={itemsOf(query)} />
              ) : (
                <EmptyState compact title="No actions">
                  {given.length > 0
                    ? 'Try another moment or a wider filter.'
                    : 'Register an agent, or entitle one to a tool.'}
                </EmptyState>
              )}
            </Card>
            {query.hasNextPage && (
              <Button busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
                Show more
              </Button>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
