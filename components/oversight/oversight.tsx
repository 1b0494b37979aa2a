'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { RangePicker } from '@/components/adoption/range-picker';
import { trpc } from '@/components/client/trpc';
import { useQueueOptions } from '@/components/client/use-queues';
import { Select } from '@/components/ui/field';
import { Page, PageHeader } from '@/components/ui/page';
import { Loaded } from '@/components/ui/states';
import { Tabs } from '@/components/ui/tabs';
import { useUrlState } from '@/components/ui/use-url-state';
import { Backlog } from './backlog';
import { Decisions } from './decisions';
import { Overview } from './overview';
import { useScope } from './scope';

/** The figures cover weeks, so they are not worked out again for every claim in a busy queue. */
const REFRESH_MS = 15_000;

export function Oversight(): ReactNode {
  const figures = useQuery(
    trpc.oversight.figures.queryOptions(useScope(), {
      placeholderData: keepPreviousData,
      refetchInterval: REFRESH_MS,
      meta: { live: [] },
    }),
  );
  const queues = useQueueOptions();
  const [queueKey, setQueueKey] = useUrlState('queue');
  const [tab] = useUrlState('tab');
  const days = figures.data?.days.map(({ day }) => day);
  return (
    <Page>
      <PageHeader
        title="Oversight"
        description="Whether review keeps up, and whether it is real."
        actions={
          tab !== 'backlog' && (
            <>
              <Select
                aria-label="Queue"
                className="max-md:w-full md:max-w-48"
                value={queueKey}
                onChange={setQueueKey}
                options={[{ value: '', label: 'Every queue' }, ...queues]}
              />
              <RangePicker shown={days && { from: days[0] ?? '', to: days.at(-1) ?? '' }} />
            </>
          )
        }
      />
      <Tabs
        label="Oversight"
        className="-mt-2"
        tabs={[
          {
            value: 'overview',
            label: 'Overview',
            content: <Loaded query={figures}>{(data) => <Overview {...data} />}</Loaded>,
          },
          {
            value: 'decisions',
            label: 'Decisions',
            content: <Loaded query={figures}>{(data) => <Decisions {...data} />}</Loaded>,
          },
          { value: 'backlog', label: 'Improvement backlog', content: <Backlog /> },
        ]}
      />
    </Page>
  );
}
