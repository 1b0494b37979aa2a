'use client';

import type { ReactNode } from 'react';
import { useCan } from '@/components/client/viewer';
import { PageHeader } from '@/components/ui/page';
import { RunList } from './run-list';

export function Runs(): ReactNode {
  const all = useCan('runs.read_all');
  const team = useCan('runs.read_team');
  const whose = all ? 'Every request' : team ? 'Your teams’ requests' : 'Your requests';
  return (
    <RunList>
      <PageHeader title="Runs" description={`${whose}, the newest first.`} />
    </RunList>
  );
}
