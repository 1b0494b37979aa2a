'use client';

import { useQuery } from '@tanstack/react-query';
import { GitBranchPlus, Pin } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { useIsDemo } from '@/components/demo/client';
import { ExampleCandidates } from '@/components/demo/example-candidates';
import { Button, ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { countOf } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Page, PageHeader } from '@/components/ui/page';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Tabs } from '@/components/ui/tabs';
import { useNow } from '@/components/ui/time';
import { rollbackPath } from '@/server/domain/release';
import { OpenCandidate } from './candidate';
import { OpenDialog, PinDialog } from './dialogs';
import { History, Rollbacks, undoneBy, whyOf, type Rollback } from './history';
import { ThresholdsTab } from './thresholds';

const NEWS_MS = 3_600_000;

/** An evaluation and a canary move without anything being saved. */
function pollMs(status: Outputs['releases']['status'] | undefined): number | false {
  const { evaluation, canary } = status?.candidate ?? {};
  return evaluation?.waiting ? 1000 : canary?.endedAt === null && 2000;
}

function NoCandidate(): ReactNode {
  const mayManage = useCan('releases.manage');
  const [dialog, setDialog] = useState<'open' | 'pin'>();
  const close = (): void => setDialog(undefined);
  const isDemo = useIsDemo();
  return (
    <div className="grid grid-cols-1 gap-4">
      {' '}
      <Card flush>
        <EmptyState
          icon={<GitBranchPlus />}
          title="Each change goes live as it is saved"
          action={
            mayManage && (
              <>
                <Button variant="primary" onClick={() => setDialog('open')}>
                  Open a candidate
                </Button>
                <Button icon={<Pin />} onClick={() => setDialog('pin')}>
                  Pin a version
                </Button>
              </>
            )
          }
        >
          A candidate gathers changes instead, so that they can be gated on reviewers’ overrides and tried on
          a share of cases first.
        </EmptyState>
        {dialog === 'open' && <OpenDialog onClose={close} />}
        {dialog === 'pin' && <PinDialog onClose={close} />}
      </Card>
      {isDemo && mayManage && <ExampleCandidates />}
    </div>
  );
}

/** Says where a candidate has gone that rolled back by itself, and what still waits to be signed off. */
function News({ items }: { items: Rollback[] }): ReactNode {
  const now = useNow(60_000);
  const rollback = items.find(
    ({ unsigned, measures, createdAt }) =>
      unsigned > 0 || (measures.length > 0 && now - Date.parse(createdAt) < NEWS_MS),
  );
  if (!rollback) return null;
  return (
    <Callout
      tone="warn"
      title={`Rolled back: ${rollback.name ?? undoneBy(rollback).toLowerCase()}`}
      action={<ButtonLink href={rollbackPath(rollback.id)}>See the rollback</ButtonLink>}
    >
      <p>{whyOf(rollback)}</p>
      {rollback.unsigned > 0 && <p>{countOf(rollback.unsigned, 'effect')} still to sign off.</p>}
    </Callout>
  );
}

export function Releases(): ReactNode {
  const status = useQuery(
    trpc.releases.status.queryOptions(undefined, { refetchInterval: ({ state }) => pollMs(state.data) }),
  );
  const rollbacks = useQuery(trpc.releases.rollbacks.queryOptions());
  return (
    <Page>
      <PageHeader
        title="Releases"
        description={
          status.data ? (
            <>
              <Link className="link underline" href={`/releases/${status.data.live}`}>
                Release {status.data.live}
              </Link>{' '}
              is live. Each run keeps the release that it began on, and stop switches override them all.
            </>
          ) : (
            'Each run keeps the release that it began on.'
          )
        }
      />
      <News items={rollbacks.data?.items ?? []} />
      <Tabs
        label="Releases"
        tabs={[
          {
            value: 'candidate',
            label: 'Candidate',
            content: (
              <Loaded query={status}>
                {({ live, candidate }) =>
                  candidate ? <OpenCandidate candidate={candidate} live={live} /> : <NoCandidate />
                }
              </Loaded>
            ),
          },
          { value: 'history', label: 'History', content: <History /> },
          {
            value: 'rollbacks',
            label: 'Rollbacks',
            content: <Loaded query={rollbacks}>{({ items }) => <Rollbacks items={items} />}</Loaded>,
          },
          { value: 'thresholds', label: 'Thresholds', content: <ThresholdsTab /> },
        ]}
      />
    </Page>
  );
}
