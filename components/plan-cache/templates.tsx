'use client';

import { useInfiniteQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { DatabaseZap } from 'lucide-react';
import type { ReactNode } from 'react';
import { costText, rateText } from '@/components/adoption/figures';
import { FOLLOWING } from '@/components/adoption/range';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Select } from '@/components/ui/field';
import { countOf, formatCount } from '@/components/ui/format';
import { KeysetList } from '@/components/ui/keyset-list';
import { Link } from '@/components/ui/link';
import { FillPage, GUTTER, PageHeader } from '@/components/ui/page';
import { EmptyState } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { useUrlChoice } from '@/components/ui/use-url-state';
import { Savings } from './savings';
import { STATUS_OPTIONS, StandingBadge, hindranceOf, titleOf, type Template } from './template';

const FIGURE = 'w-24 shrink-0 text-right whitespace-nowrap max-lg:hidden';

const FIGURES: [header: string, cell: (template: Template) => ReactNode][] = [
  ['Uses', ({ uses }) => formatCount(uses)],
  ['Success rate', ({ successRate }) => rateText(successRate)],
  ['Average cost', ({ meanCostUsd }) => costText(meanCostUsd)],
  ['Last used', ({ lastUsedAt }) => (lastUsedAt ? <Time at={lastUsedAt} relative /> : 'Never')],
];

function Row({ template }: { template: Template }): ReactNode {
  const { id, teamName, useCaseName, uses } = template;
  return (
    <div
      className={clsx('relative flex min-h-13 items-center gap-4 border-b py-1.5 hover:bg-subtle', GUTTER)}
    >
      <div className="grid min-w-0 flex-1">
        <Link href={`/plan-cache/${id}`} className="truncate font-medium after:absolute after:inset-0">
          {titleOf(template)}
        </Link>
        <span className="truncate text-xs text-muted">
          <span className="lg:hidden">{countOf(uses, 'use')} · </span>
          {[teamName, useCaseName, hindranceOf(template)].filter(Boolean).join(' · ')}
        </span>
      </div>
      <span className="flex shrink-0 lg:w-24">
        <StandingBadge template={template} />
      </span>
      {FIGURES.map(([header, cell]) => (
        <span key={header} className={FIGURE}>
          <span className="sr-only">{header} </span>
          {cell(template)}
        </span>
      ))}
    </div>
  );
}

export function Templates(): ReactNode {
  const [status, setStatus] = useUrlChoice('status', [
    'all',
    'active',
    'pinned',
    'learning',
    'retired',
    'evicted',
  ]);
  const templates = useInfiniteQuery(
    trpc.planCache.list.infiniteQueryOptions(
      { status: status === 'all' ? undefined : status },
      { getNextPageParam: (page) => page.nextCursor, ...FOLLOWING },
    ),
  );
  const empty =
    status === 'all' ? (
      <EmptyState icon={<DatabaseZap />} title="No templates yet">
        When a request with no workflow is answered in full, its plan appears here.
      </EmptyState>
    ) : (
      <EmptyState
        title="No template matches"
        action={<Button onClick={() => setStatus('all')}>Show all</Button>}
      >
        None of the templates that you can see has this status.
      </EmptyState>
    );
  return (
    <FillPage
      header={
        <>
          <PageHeader
            title="Plan cache"
            description="Plans that worked, kept as structure alone and served to like requests. Totals are for the last 30 days."
            actions={
              <Select
                aria-label="Status"
                options={[{ value: 'all', label: 'Any status' }, ...STATUS_OPTIONS]}
                value={status}
                onChange={(next) => setStatus(next as typeof status)}
              />
            }
          />
          {templates.data?.pages[0]?.enabled === false && (
            <Callout tone="warn">
              The plan cache is off. Set SIGNALBOX_PLAN_CACHE to on and restart to use it.
            </Callout>
          )}
          <Savings />
        </>
      }
    >
      <div
        aria-hidden
        className={clsx(
          'flex h-8 shrink-0 items-center gap-4 border-b text-xs font-medium text-muted max-lg:hidden',
          GUTTER,
        )}
      >
        <span className="flex-1">Template</span>
        <span className="w-24">Status</span>
        {FIGURES.map(([header]) => (
          <span key={header} className={FIGURE}>
            {header}
          </span>
        ))}
      </div>
      <KeysetList
        key={status}
        label="Templates"
        query={templates}
        rowKey={({ id }) => id}
        rowHeight={53}
        empty={empty}
      >
        {(template) => <Row template={template} />}
      </KeysetList>
    </FillPage>
  );
}
