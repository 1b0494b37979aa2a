'use client';

import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { GUTTER } from '@/components/ui/page';
import { Tabs } from '@/components/ui/tabs';
import { useUrlState } from '@/components/ui/use-url-state';
import { AwayButton, Standing } from './away';
import { MyDecisions } from './my-decisions';
import { Workbench } from './workbench';

export function Queue(): ReactNode {
  const summary = useQuery(trpc.reviews.summary.queryOptions()).data;
  const [itemId] = useUrlState('item');
  const [tab] = useUrlState('tab');
  // On a phone an open item has the whole screen.
  const makesWay = Boolean(itemId) && !tab && 'max-lg:hidden';
  return (
    <div className="flex h-full flex-col">
      <header className={clsx('grid shrink-0 gap-2 pt-3', GUTTER, makesWay)}>
        <div className="flex h-8 items-center justify-between gap-4">
          <h1 className="text-lg font-semibold tracking-tight">Queue</h1>
          {summary && !summary.you.awayUntil && <AwayButton />}
        </div>
        {summary && <Standing you={summary.you} />}
      </header>
      <Tabs
        label="Queue"
        className="flex-1"
        listClassName={clsx(GUTTER, makesWay)}
        panelClassName="flex-col data-[state=active]:flex"
        tabs={[
          {
            value: 'open',
            label: 'Open',
            count: summary?.workable,
            content: <Workbench summary={summary} />,
          },
          { value: 'decisions', label: 'My decisions', content: <MyDecisions /> },
        ]}
      />
    </div>
  );
}
