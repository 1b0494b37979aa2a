'use client';

import { useQuery } from '@tanstack/react-query';
import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { DownloadButton } from '@/components/ui/download-button';
import { countOf } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Page, PageHeader } from '@/components/ui/page';
import { Loaded } from '@/components/ui/states';
import { Tabs, type Tab } from '@/components/ui/tabs';
import { Time } from '@/components/ui/time';
import { Comparison } from './changes';
import { Effects } from './effects';
import { Figures } from './figures';
import { WorkBadge, undoneBy, whyOf } from './history';

type Rollback = Outputs['releases']['rollback'];

function Unfinished({ count, runIds }: Rollback['unfinished']): ReactNode {
  return (
    <Callout tone="warn" title={`${countOf(count, 'run')} still on what was rolled back`}>
      <p>
        A run keeps its release. What it goes on to do is added here, unless you cancel it or set a stop
        switch.
      </p>
      <p className="flex flex-wrap gap-x-3">
        {runIds.map((id) => (
          <Link key={id} className="link flex min-h-6 items-center underline" href={`/runs/${id}`}>
            Run {id.slice(-8)}
          </Link>
        ))}
      </p>
    </Callout>
  );
}

function tabsOf({ id, effects, unsigned, canary, lastId, toId }: Rollback): Tab[] {
  const done =
    effects > 0 ? 'Every effect has been signed off.' : 'What was rolled back made no call above tier 1.';
  const tabs = [
    {
      value: 'open',
      label: 'To sign off',
      count: unsigned,
      content: <Effects id={id} state="open" empty={['Nothing to sign off', done]} />,
    },
    {
      value: 'signed',
      label: 'Signed off',
      count: effects - unsigned,
      content: (
        <Effects
          id={id}
          state="signed"
          empty={['Nothing signed off', 'Effects move here as they are reconciled.']}
        />
      ),
    },
    {
      value: 'changes',
      label: 'What was undone',
      content: (
        <Card>
          <Comparison from={lastId} to={toId} />
        </Card>
      ),
    },
  ];
  const content = canary && (
    <Card flush>
      <Figures canary={canary} />
    </Card>
  );
  return canary ? [...tabs, { value: 'canary', label: 'Canary', content }] : tabs;
}

function Details({ rollback }: { rollback: Rollback }): ReactNode {
  const { id, name, authorName, createdAt, releaseId, toId, unfinished } = rollback;
  return (
    <>
      <PageHeader
        back={{ href: '/releases?tab=rollbacks', label: 'Releases' }}
        title={`Rollback of ${name ? `“${name}”` : undoneBy(rollback).toLowerCase()}`}
        badges={<WorkBadge {...rollback} />}
        description={
          <>
            <p className="text-ink">{whyOf(rollback)}</p>
            By {authorName}, <Time at={createdAt} />.{' '}
            <Link className="link underline" href={`/releases/${releaseId}`}>
              Release {releaseId}
            </Link>{' '}
            restores release {toId}.
          </>
        }
        actions={
          <DownloadButton href={`/api/v1/releases/rollbacks/${id}/csv`}>Export effects</DownloadButton>
        }
      />
      {unfinished.count > 0 && <Unfinished {...unfinished} />}
      <Tabs label="Rollback" tabs={tabsOf(rollback)} />
    </>
  );
}

export function RollbackPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useQuery(
    trpc.releases.rollback.queryOptions(
      { id },
      { refetchInterval: ({ state }) => Boolean(state.data?.unfinished.count) && 5000 },
    ),
  );
  return (
    <Page>
      <Loaded query={query}>{(rollback) => <Details rollback={rollback} />}</Loaded>
    </Page>
  );
}
