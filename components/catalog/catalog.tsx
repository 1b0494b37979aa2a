'use client';

import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { Blocks, Plus, Search, SearchX } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { FOLLOWING, viewerZone } from '@/components/adoption/range';
import { trpc } from '@/components/client/trpc';
import { useTeamOptions } from '@/components/client/use-teams';
import { useCan } from '@/components/client/viewer';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Input, Select } from '@/components/ui/field';
import { KeysetList, itemsOf } from '@/components/ui/keyset-list';
import { FillPage, PageHeader } from '@/components/ui/page';
import { EmptyState } from '@/components/ui/states';
import { useShortcut } from '@/components/ui/use-shortcut';
import { useUrlState } from '@/components/ui/use-url-state';
import { ColumnNames, Row } from './row';
import { SearchStatus } from './search-status';

const TYPING_PAUSE_MS = 150;

function SearchBox(): ReactNode {
  const [asked, ask] = useUrlState('q');
  // Null while the address rules, so that a link to the catalog clears the box.
  const [typed, setTyped] = useState<string | null>(null);
  const box = useRef<HTMLInputElement>(null);
  useShortcut('/', 'Search the catalog', () => box.current?.focus());
  useEffect(() => {
    if (typed === null) return;
    if (typed === asked) return setTyped(null);
    const timer = setTimeout(() => ask(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, asked, ask]);
  return (
    <div className="relative grid min-w-0 flex-1 basis-64">
      <Search className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-muted" />
      <Input
        ref={box}
        type="search"
        aria-label="Search the catalog"
        placeholder="A name, or what you need done"
        maxLength={1000}
        className="pl-8"
        value={typed ?? asked}
        onChange={(event) => setTyped(event.target.value)}
      />
    </div>
  );
}

export function Catalog(): ReactNode {
  const [q] = useUrlState('q');
  const [teamId, setTeamId] = useUrlState('teamId');
  const teams = useTeamOptions();
  const query = useInfiniteQuery(
    trpc.insights.catalog.infiniteQueryOptions(
      { q, teamId: teamId || undefined, zone: viewerZone() },
      {
        ...FOLLOWING,
        getNextPageParam: (page) => page.nextCursor,
        placeholderData: keepPreviousData,
        meta: { live: ['registry'] },
      },
    ),
  );
  const [first] = itemsOf(query);
  const register = useCan('agents.manage') && (
    <ButtonLink href="/catalog/new" variant="primary" icon={<Plus />}>
      Register an agent
    </ButtonLink>
  );
  return (
    <FillPage
      header={
        <>
          <PageHeader title="Catalog" description={<SearchStatus />} actions={register} />
          <div role="search" className="flex flex-wrap gap-2">
            <SearchBox />
            <Select
              aria-label="Owning team"
              className="max-md:w-full"
              value={teamId}
              onChange={setTeamId}
              options={[{ value: '', label: 'Every team' }, ...teams]}
            />
          </div>
          {first?.found?.fits === false && (
            <Callout title="Nothing fits">
              These come nearest, but none is close enough to be given the request.
            </Callout>
          )}
        </>
      }
    >
      {first && <ColumnNames />}
      <KeysetList
        label="Agents"
        query={query}
        rowKey={({ id }) => id}
        rowHeight={61}
        empty={
          q.trim() || teamId ? (
            <EmptyState icon={<SearchX />} title="Nothing fits">
              Try other words{teamId && ', or every team'}.
            </EmptyState>
          ) : (
            <EmptyState icon={<Blocks />} title="No agents yet">
              {register
                ? 'Register one by the address of its A2A card.'
                : 'They appear here once an agent owner registers them.'}
            </EmptyState>
          )
        }
      >
        {(agent) => <Row {...agent} />}
      </KeysetList>
    </FillPage>
  );
}
