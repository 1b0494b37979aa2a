'use client';

import { useState, type ReactNode } from 'react';
import { useCan } from '@/components/client/viewer';
import { Page, PageHeader } from '@/components/ui/page';
import type { Stop } from '@/server/domain/stop-switch';
import { StopDialog } from '../containment/stop-dialog';
import { OpenAlerts, ResolvedAlerts } from './alerts';

/** Where a notice leads. A boundary's owner need not be an operator, so it stands apart from Operations. */
export function AlertsPage(): ReactNode {
  const operates = useCan('stops.manage');
  const [draft, setDraft] = useState<Stop | null>(null);
  return (
    <Page>
      <PageHeader
        title="Alerts"
        description={operates ? undefined : 'Those of the boundaries that you own.'}
        back={operates ? { href: '/operations', label: 'Operations' } : undefined}
      />
      <OpenAlerts onStop={operates ? setDraft : undefined} />
      <ResolvedAlerts />
      {draft && <StopDialog initial={draft} onClose={() => setDraft(null)} />}
    </Page>
  );
}
