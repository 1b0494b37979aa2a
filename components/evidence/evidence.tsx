'use client';

import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { RunList } from '@/components/runs/run-list';
import { useRunFilters } from '@/components/runs/use-run-filters';
import { DownloadButton } from '@/components/ui/download-button';
import { PageHeader } from '@/components/ui/page';
import { DownloadEvents } from './download-events';

export function Evidence(): ReactNode {
  const population = new URLSearchParams(useRunFilters());
  return (
    <RunList action={(run) => <DownloadEvents compact runId={run.id} />}>
      <PageHeader
        title="Evidence"
        description="The whole population of runs. Open one for its story, or download its hash-chained events."
        actions={
          <>
            <DownloadButton href="/api/v1/evidence/key" icon={<KeyRound />}>
              Public key
            </DownloadButton>
            <DownloadButton href={`/api/v1/evidence/runs?${population}`} variant="primary">
              Export population
            </DownloadButton>
          </>
        }
      />
    </RunList>
  );
}
