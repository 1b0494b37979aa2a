import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { BookOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Input, Select } from '@/components/ui/field';
import { countOf } from '@/components/ui/format';
import { KeysetList } from '@/components/ui/keyset-list';
import { Link } from '@/components/ui/link';
import { optionsOf } from '@/components/ui/options';
import { GUTTER } from '@/components/ui/page';
import { EmptyState } from '@/components/ui/states';
import { useUrlChoice, useUrlState } from '@/components/ui/use-url-state';
import { documentPath, standingSchema } from '@/server/domain/knowledge';
import { STANDINGS, StandingBadges } from './standing';

function Row({ document }: { document: Outputs['knowledge']['list']['items'][number] }): ReactNode {
  const { id, title, domain, ownerName, effectiveOn, expiresOn, supersededOn } = document;
  const [end] = [expiresOn, supersededOn].filter(Boolean).sort();
  return (
    <Link
      href={documentPath(id)}
      className={clsx(
        'flex min-h-13 flex-wrap items-center gap-x-4 gap-y-1 border-b py-2 -outline-offset-2 hover:bg-subtle',
        GUTTER,
      )}
    >
      <span className="min-w-0 flex-1 basis-64">
        <span className="block truncate font-medium">{title}</span>
        <span className="block truncate text-xs text-muted">
          {id} · {domain} · {ownerName}
        </span>
      </span>
      <span className="flex flex-wrap gap-1.5 md:w-60">
        <StandingBadges {...document} />
      </span>
      <span className="text-muted md:w-52 md:text-right">
        {end ? `${effectiveOn} until ${end}` : `From ${effectiveOn}`}
      </span>
    </Link>
  );
}

export function Documents(): ReactNode {
  const [q, setQ] = useUrlState('q');
  const [domain, setDomain] = useUrlState('domain');
  const [standing, setStanding] = useUrlChoice('standing', ['all', 'overdue', ...standingSchema.options]);
  const { data: overview } = useQuery(
    trpc.knowledge.overview.queryOptions(undefined, {
      refetchInterval: ({ state }) => (state.data?.unembedded ? 3000 : false),
    }),
  );
  const asked = {
    q: q.trim() || undefined,
    domain: domain || undefined,
    standing: standing === 'all' ? undefined : standing,
  };
  const query = useInfiniteQuery(
    trpc.knowledge.list.infiniteQueryOptions(asked, {
      getNextPageParam: (page) => page.nextCursor,
      placeholderData: keepPreviousData,
      meta: { live: ['policy'] },
    }),
  );
  const empty = Object.values(asked).some(Boolean) ? (
    <EmptyState title="No such document">Try other words, or clear a filter.</EmptyState>
  ) : (
    <EmptyState icon={<BookOpen />} title="The corpus is empty">
      Import Markdown, text, HTML or PDF files. Then entitle an agent to corpus.search under Tools.
    </EmptyState>
  );
  return (
    <div className="flex h-full flex-col">
      <div
        role="search"
        aria-label="Filters"
        className={clsx('flex flex-wrap items-center gap-2 border-b py-3', GUTTER)}
      >
        <Input
          type="search"
          aria-label="Title or id"
          placeholder="Title or id"
          className="sm:w-64"
          maxLength={200}
          defaultValue={q}
          onChange={({ target }) => setQ(target.value)}
        />
        <Select
          aria-label="Standing"
          className="w-44"
          value={standing}
          onChange={setStanding}
          options={optionsOf({
            all: 'Any standing',
            ...STANDINGS,
            overdue: `Review overdue (${overview?.overdue ?? 0})`,
          })}
        />
        <Select
          aria-label="Data domain"
          className="w-40"
          value={domain}
          onChange={setDomain}
          options={[
            { value: '', label: 'Any domain' },
            ...(overview?.domains ?? []).map((value) => ({ value, label: value })),
          ]}
        />
        <p role="status" className="text-xs text-muted">
          {overview?.unembedded === null && 'Search goes by words alone, as no embedding model is ready.'}
          {overview?.unembedded
            ? `${countOf(overview.unembedded, 'document')} found by words alone until indexed.`
            : null}
        </p>
      </div>
      <KeysetList label="Documents" query={query} rowKey={({ id }) => id} rowHeight={53} empty={empty}>
        {(document) => <Row document={document} />}
      </KeysetList>
    </div>
  );
}
