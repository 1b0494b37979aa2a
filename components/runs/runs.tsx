'use client';

import type { ReactNode } from 'react';
import { useCan } from '@/components/client/viewer';
import { PageHeader } from '@/components/ui/page';
import { Segmented } from '@/components/ui/segmented';
import { useUrlChoice } from '@/components/ui/use-url-state';
import { LiveTail } from './live-tail';
import { RunList } from './run-list';

const VIEWS = [
  { value: 'list', label: 'List' },
  { value: 'tail', label: 'Live tail' },
] as const;

export function Runs(): ReactNode {
  const [view, setView] = useUrlChoice('view', ['list', 'tail']);
  const all = useCan('runs.read_all');
  const team = useCan('runs.read_team');
  const whose = all ? 'All requests' : team ? 'Your teams’ requests' : 'Your requests';
  const View = view === 'tail' ? LiveTail : RunList;
  return (
    <View>
      <PageHeader
        title="Runs"
        description={`${whose}, ${view === 'tail' ? 'event by event as they happen' : 'the newest first'}.`}
        actions={<Segmented label="View" options={VIEWS} value={view} onChange={setView} />}
      />
    </View>
  );
}
