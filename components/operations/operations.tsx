'use client';

import { useQuery } from '@tanstack/react-query';
import { DatabaseBackup, OctagonX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button, ButtonLink } from '@/components/ui/button';
import { Page, PageHeader } from '@/components/ui/page';
import { Tabs } from '@/components/ui/tabs';
import type { Stop } from '@/server/domain/stop-switch';
import { OpenAlerts, ResolvedAlerts, useAlerts } from './alerts/alerts';
import { Rules } from './alerts/rules';
import { Boundaries } from './boundaries';
import { Capacity } from './capacity/capacity';
import { StopDialog } from './containment/stop-dialog';
import { LiftedSwitches, StopSwitches } from './containment/stop-switches';
import { SwitchBoard } from './containment/switch-board';
import { Health } from './health/health';

export function Operations(): ReactNode {
  const [draft, setDraft] = useState<Stop | null>(null);
  const open = useAlerts().data?.items.filter(({ resolvedAt }) => !resolvedAt).length;
  const stops = useQuery(trpc.policy.stops.queryOptions()).data?.items.length;
  return (
    <Page>
      <PageHeader
        title="Operations"
        description="What is unhealthy now, and the switches that contain it."
        actions={
          <>
            <ButtonLink href="/operations/restore" icon={<DatabaseBackup />}>
              Backup and restore
            </ButtonLink>
            <Button
              variant="danger"
              icon={<OctagonX />}
              onClick={() => setDraft({ scope: 'agent', targetId: null })}
            >
              Set a stop switch
            </Button>
          </>
        }
      />
      <Tabs
        label="Operations"
        panelClassName="grid grid-cols-1 gap-5 pt-5 data-[state=inactive]:hidden"
        tabs={[
          {
            value: 'health',
            label: 'Health',
            content: (
              <>
                {Boolean(open) && <OpenAlerts onStop={setDraft} />}
                <StopSwitches />
                <Health onStop={setDraft} />
              </>
            ),
          },
          {
            value: 'alerts',
            label: 'Alerts',
            count: open || undefined,
            content: (
              <>
                <OpenAlerts onStop={setDraft} />
                <Rules />
                <ResolvedAlerts />
              </>
            ),
          },
          {
            value: 'containment',
            label: 'Containment',
            count: stops || undefined,
            content: (
              <>
                <StopSwitches />
                <SwitchBoard onStop={setDraft} />
                <LiftedSwitches />
              </>
            ),
          },
          { value: 'owners', label: 'Owners', content: <Boundaries /> },
          { value: 'capacity', label: 'Capacity', content: <Capacity /> },
        ]}
      />
      {draft && <StopDialog initial={draft} onClose={() => setDraft(null)} />}
    </Page>
  );
}
