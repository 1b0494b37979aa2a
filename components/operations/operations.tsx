'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { OctagonX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Stat } from '@/components/ui/card';
import { formatCount } from '@/components/ui/format';
import { Page, PageHeader } from '@/components/ui/page';
import { useNow } from '@/components/ui/time';
import type { RunStatus } from '@/server/domain/run-status';
import type { Stop } from '@/server/domain/stop-switch';
import { DeadLetters } from './dead-letters';
import { StopDialog } from './stop-dialog';
import { StopSwitches } from './stop-switches';
import { UnhealthyAgents } from './unhealthy-agents';

export function Operations(): ReactNode {
  const [draft, setDraft] = useState<Stop | null>(null);
  const from = new Date(useNow(60_000) - 3_600_000).toISOString();
  return (
    <Page>
      <PageHeader
        title="Operations"
        description="What is unhealthy now, and the switches that contain it."
        actions={
          <Button
            variant="danger"
            icon={<OctagonX />}
            onClick={() => setDraft({ scope: 'agent', targetId: null })}
          >
            Set a stop switch
          </Button>
        }
      />
      <div className="grid grid-cols-2 gap-3 lg:grid-cols-4">
        <RunCount label="Runs under way" filters={{ status: 'running' }} />
        <RunCount label="Waiting for review" filters={{ status: 'waiting_review' }} />
        <RunCount label="Failed, last hour" filters={{ status: 'failed', from }} />
        <RunCount label="Conflicts, last hour" filters={{ status: 'policy_conflict', from }} />
      </div>
      <UnhealthyAgents onStop={(targetId) => setDraft({ scope: 'agent', targetId })} />
      <StopSwitches />
      <DeadLetters />
      {draft && <StopDialog initial={draft} onClose={() => setDraft(null)} />}
    </Page>
  );
}

function RunCount({
  label,
  filters,
}: {
  label: string;
  filters: { status: RunStatus; from?: string };
}): ReactNode {
  const { data, isError } = useQuery(
    trpc.runs.list.queryOptions({ ...filters, limit: 1 }, { placeholderData: keepPreviousData }),
  );
  const value = data?.total
    ? `${formatCount(data.total.count)}${data.total.more ? '+' : ''}`
    : isError
      ? 'Unknown'
      : '…';
  return <Stat label={label} value={value} href={`/runs?${new URLSearchParams(filters)}`} />;
}
