'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Card, Fact, Facts } from '@/components/ui/card';
import { Copyable } from '@/components/ui/copy-button';
import { Loaded } from '@/components/ui/states';
import { FirstUpstream } from './connect';
import { Planner } from './planner';
import { Prices } from './prices';
import { Routes } from './routes';
import type { Overview } from './types';
import { Upstreams } from './upstreams';

function HowToCall({ gatewayUrl, routes }: Overview): ReactNode {
  return (
    <Card title="Calling the gateway" description="Any OpenAI client works. It needs these three things.">
      <Facts>
        <Fact label="Base URL">
          <Copyable text={gatewayUrl} label="Copy the base URL" />
        </Fact>
        <Fact label="Key">
          Within a run, the token that comes with each step. Outside one, a model key from the Access tab of
          the agent’s page.
        </Fact>
        <Fact label="Model">
          The name of a route, such as <code className="text-xs">{routes[0]?.key ?? 'reasoning'}</code>.
        </Fact>
      </Facts>
    </Card>
  );
}

export function Models(): ReactNode {
  const query = useQuery(trpc.models.overview.queryOptions(undefined, { meta: { live: ['policy'] } }));
  return (
    <Loaded query={query}>
      {(overview) =>
        overview.upstreams.length === 0 ? (
          <FirstUpstream />
        ) : (
          <div className="grid grid-cols-1 gap-4">
            <Upstreams {...overview} />
            <Routes {...overview} />
            <Planner {...overview} />
            <Prices {...overview} />
            <HowToCall {...overview} />
          </div>
        )
      }
    </Loaded>
  );
}
