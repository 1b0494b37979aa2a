import { onDemand } from '@/components/ui/on-demand';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { costText } from '@/components/adoption/figures';
import { trpc } from '@/components/client/trpc';
import { Stat } from '@/components/ui/card';
import { Callout } from '@/components/ui/callout';
import { countOf, formatCount } from '@/components/ui/format';
import { Segmented } from '@/components/ui/segmented';
import { Loaded } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { useUrlChoice } from '@/components/ui/use-url-state';
import type { RunStatus } from '@/server/domain/run-status';
import type { Stop } from '@/server/domain/stop-switch';
import { NONE, POLL_MS, percentOr, runsHref } from '../figures';
import { DeadLetters } from './dead-letters';
import { Drift } from './drift';
import { Providers } from './providers';
import { Queues, Workers } from './waiting';

const RunsChart = onDemand(async () => (await import('./runs-chart')).RunsChart, 'h-70');

const WINDOWS = [
  { value: '15', label: '15 min' },
  { value: '60', label: '1 hour' },
  { value: '240', label: '4 hours' },
  { value: '1440', label: '24 hours' },
] as const;

export function Health({ onStop }: { onStop: (stop: Stop) => void }): ReactNode {
  const [chosen, choose] = useUrlChoice('minutes', ['60', '15', '240', '1440']);
  const minutes = Number(chosen);
  const overview = useQuery(
    trpc.operations.overview.queryOptions(
      { minutes },
      { refetchInterval: POLL_MS, placeholderData: keepPreviousData, meta: { live: ['policy', 'registry'] } },
    ),
  );
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Segmented label="Window" options={WINDOWS} value={chosen} onChange={choose} />
        {overview.data && (
          <span className="text-xs text-muted">
            Since <Time at={overview.data.from} />
          </span>
        )}
      </div>
      {overview.isRefetchError && (
        <Callout tone="warn" title="These figures are not being renewed">
          They are from <Time at={overview.dataUpdatedAt} seconds />.
        </Callout>
      )}
      <Loaded query={overview}>
        {(health) => {
          const { from, handoffFailures, guardrailTriggers, cases } = health;
          const shared = { from, minutes, onStop };
          return (
            <>
              <div className="grid grid-cols-2 gap-3 lg:grid-cols-5">
                <RunCount label="Runs under way" status="running" />
                <RunCount label="Waiting for review" status="waiting_review" />
                <Stat
                  label="Handoff failures"
                  value={percentOr(handoffFailures.rate)}
                  note={`of ${countOf(handoffFailures.of, 'handoff')}`}
                  href={runsHref({ from })}
                />
                <Stat
                  label="Guardrail triggers"
                  value={percentOr(guardrailTriggers.rate)}
                  note={`of ${countOf(guardrailTriggers.of, 'model request')}`}
                  href={runsHref({ from })}
                />
                <Stat
                  label="Cost per resolved case"
                  value={cases.usdEach === null ? NONE : costText(cases.usdEach)}
                  note={countOf(cases.resolved, 'case')}
                  href={runsHref({ from, status: 'completed' })}
                />
              </div>
              <RunsChart health={health} minutes={minutes} />
              <Providers table="agents" rows={health.agents} {...shared} />
              <Providers table="tools" rows={health.tools} {...shared} />
              <Providers table="routes" rows={health.routes} {...shared} />
              <Drift rows={health.drift} from={from} minutes={minutes} />
              <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-2">
                <Queues rows={health.queues} />
                <Workers processes={health.processes} jobs={health.jobs} />
              </div>
            </>
          );
        }}
      </Loaded>
      <DeadLetters />
    </>
  );
}

function RunCount({ label, status }: { label: string; status: RunStatus }): ReactNode {
  const { data, isError } = useQuery(trpc.runs.list.queryOptions({ status, limit: 1 }));
  const value = data?.total
    ? `${formatCount(data.total.count)}${data.total.more ? '+' : ''}`
    : isError
      ? 'Unknown'
      : '…';
  return <Stat label={label} value={value} note="now" href={runsHref({ status })} />;
}
