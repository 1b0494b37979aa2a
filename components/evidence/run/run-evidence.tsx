'use client';

import { useQuery } from '@tanstack/react-query';
import { FileArchive, Lock } from 'lucide-react';
import { useParams } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card, Fact, Facts } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Money } from '@/components/ui/money';
import { Page, PageHeader } from '@/components/ui/page';
import { Loaded } from '@/components/ui/states';
import { StatusBadge } from '@/components/ui/status';
import { Tabs } from '@/components/ui/tabs';
import { Time } from '@/components/ui/time';
import { ExportDialog } from '../export-dialog';
import { EraseDialog } from '../records/erase-dialog';
import { HoldDialog } from '../records/hold-dialog';
import { planOf } from '../search/search';
import { ActionCard } from './action-card';
import { Replay } from './replay';
import { Trace } from './trace';

type Evidence = Outputs['evidence']['run'];

function Story({ evidence }: { evidence: Evidence }): ReactNode {
  const { run, request, answer, actions, log, readable } = evidence;
  const useCases = useQuery(trpc.evidence.choices.queryOptions()).data?.useCase;
  const absent = (
    <span className="text-muted">
      {readable ? 'Expired or erased.' : 'You have not been given leave to read content.'}
    </span>
  );
  return (
    <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
      <div className="grid grid-cols-1 gap-4">
        <Card title="Request">
          <Facts className="max-md:grid-cols-1">
            <Fact label="Asked">
              {request === null ? absent : <span className="written">{request}</span>}
            </Fact>
            {answer && (
              <Fact label="Answer">
                <span className="written">{answer}</span>
              </Fact>
            )}
            <Fact label="Policy">
              Use case “{useCases?.find(({ value }) => value === run.useCase)?.label ?? run.useCase}”, release{' '}
              {run.release}
            </Fact>
            <Fact label="Cost">
              <Money usd={run.spentUsd} />
            </Fact>
            <Fact label="See also">
              <Link href={`/runs/${run.id}`} className="link">
                Its steps and timeline
              </Link>
              {' · '}
              <Link href={`/evidence?caseId=${run.caseId}`} className="link">
                Every run of its case
              </Link>
            </Fact>
          </Facts>
        </Card>
        {actions.map((action, index) => (
          <ActionCard key={index} action={action} absent={absent} />
        ))}
        {actions.length === 0 && (
          <p className="px-1 text-muted">This run changed nothing and needed no approval.</p>
        )}
      </div>
      <Card title="What happened">
        <ol className="grid grid-cols-1 gap-2.5">
          {log.map(({ id, at, text }) => (
            <li key={id} className="wrap-anywhere">
              <Time at={at} seconds className="block text-xs text-muted" />
              {text}
            </li>
          ))}
        </ol>
      </Card>
    </div>
  );
}

function View({ evidence }: { evidence: Evidence }): ReactNode {
  const { run, held } = evidence;
  const governs = useCan('evidence.govern');
  const [dialog, setDialog] = useState<'export' | 'hold' | 'erase' | null>(null);
  const close = (): void => setDialog(null);
  return (
    <>
      <PageHeader
        back={{ href: '/evidence', label: 'Evidence' }}
        title={planOf(run)}
        badges={
          <>
            <StatusBadge status={run.status} />
            {held && <Badge icon={<Lock />}>Legal hold</Badge>}
          </>
        }
        description={
          <>
            {run.requesterName} · {run.teamName} · <Time at={run.createdAt} seconds />
          </>
        }
        actions={
          <>
            {governs && <Button onClick={() => setDialog('hold')}>Hold case</Button>}
            {governs && (
              <Button
                disabledReason={held && 'The case is under a legal hold.'}
                onClick={() => setDialog('erase')}
              >
                Erase case
              </Button>
            )}
            <Button variant="primary" icon={<FileArchive />} onClick={() => setDialog('export')}>
              Export evidence
            </Button>
          </>
        }
      />
      <Tabs
        label="Views of the evidence"
        tabs={[
          { value: 'story', label: 'Story', content: <Story evidence={evidence} /> },
          { value: 'trace', label: 'Walk back', content: <Trace id={run.id} /> },
          {
            value: 'replay',
            label: 'Replay',
            content: <Replay {...evidence} />,
          },
        ]}
      />
      {dialog === 'export' && (
        <ExportDialog path={`/api/v1/runs/${run.id}/evidence`} what="this run" onClose={close} />
      )}
      {dialog === 'hold' && <HoldDialog caseId={run.caseId} onClose={close} />}
      {dialog === 'erase' && <EraseDialog caseId={run.caseId} onClose={close} />}
    </>
  );
}

export function RunEvidence(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useQuery(trpc.evidence.run.queryOptions({ id }));
  return (
    <Page>
      <Loaded query={query}>{(evidence) => <View evidence={evidence} />}</Loaded>
    </Page>
  );
}
