'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card, Fact, Facts } from '@/components/ui/card';
import { DownloadButton } from '@/components/ui/download-button';
import { formatCount } from '@/components/ui/format';
import { Loaded } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { EvidenceFrame } from '../frame';

type Status = Outputs['evidence']['integrity'];

const Code = ({ children }: { children: ReactNode }): ReactNode => (
  <code className="text-xs">{children}</code>
);

function Alerts({ status: { alerts, checkedAt } }: { status: Status }): ReactNode {
  const governs = useCan('evidence.govern');
  const acknowledge = useMutation(trpc.evidence.acknowledge.mutationOptions());
  if (alerts.length === 0) {
    return checkedAt ? (
      <Callout tone="ok" title="The self-check has found nothing wrong.">
        It last finished comparing every sealed event with the log, and the log with the checkpoints outside,{' '}
        <Time at={checkedAt} relative />.
      </Callout>
    ) : (
      <Callout title="The self-check has not finished its first pass." />
    );
  }
  return alerts.map(({ id, problem, foundAt, acknowledged }) => (
    <Callout
      key={id}
      tone={acknowledged ? 'neutral' : 'danger'}
      title={problem}
      action={
        !acknowledged && (
          <Button
            size="sm"
            disabledReason={!governs && 'Only an admin acknowledges an alert.'}
            onClick={() => acknowledge.mutate({ id })}
          >
            Acknowledge
          </Button>
        )
      }
    >
      Found <Time at={foundAt} />
      {acknowledged && ', and acknowledged'}.
    </Callout>
  ));
}

function Details({ status }: { status: Status }): ReactNode {
  const { checkpoint, epochs, keyIds, folder, webhookHost, publishedAt, publishError, checkedLeaves } =
    status;
  return (
    <>
      <Alerts status={status} />
      {publishError && (
        <Callout tone="warn" title="Checkpoints are not reaching everywhere that they should.">
          {publishError}
        </Callout>
      )}
      <Card
        title="Newest checkpoint"
        description="Keep one yourself, and a later bundle can prove that the log only grew."
        actions={<DownloadButton href="/api/v1/evidence/checkpoint">Checkpoint</DownloadButton>}
      >
        {checkpoint ? (
          <Facts>
            <Fact label="Signed">
              <Time at={checkpoint.time} seconds />
            </Fact>
            <Fact label="Size">{formatCount(checkpoint.size)} leaves</Fact>
            {checkedLeaves > 0 && (
              <Fact label="Being checked">{formatCount(checkedLeaves)} leaves so far</Fact>
            )}
            <Fact label="Root">
              <Code>{checkpoint.root}</Code>
            </Fact>
            <Fact label="Key">
              <Code>{checkpoint.keyId}</Code>
            </Fact>
            {epochs.map(({ number, beganAt, sealedUntil }) => (
              <Fact key={number} label={`Epoch ${number}`}>
                Began <Time at={beganAt} />, after a restore. What was recorded before then
                {sealedUntil && (
                  <>
                    {' '}
                    and since <Time at={sealedUntil} />
                  </>
                )}{' '}
                is lost.
              </Fact>
            ))}
            {keyIds.length > 1 && <Fact label="Earlier keys">{keyIds.length - 1}</Fact>}
          </Facts>
        ) : (
          'Nothing has been sealed yet. A worker does it, so check that one is running.'
        )}
      </Card>
      <Card
        title="Outside the database"
        description="These are worth most where the database’s administrators cannot change them."
      >
        <Facts>
          <Fact label="Folder">
            <Code>{folder}</Code>
          </Fact>
          <Fact label="Webhook">
            {webhookHost ?? (
              <>
                None. Set <Code>SIGNALBOX_CHECKPOINT_WEBHOOK</Code> to add one.
              </>
            )}
          </Fact>
          <Fact label="Last written">{publishedAt ? <Time at={publishedAt} seconds /> : 'Not yet'}</Fact>
        </Facts>
      </Card>
    </>
  );
}

export function Integrity(): ReactNode {
  const query = useQuery(trpc.evidence.integrity.queryOptions(undefined, { refetchInterval: 5000 }));
  const check = useMutation(trpc.evidence.checkNow.mutationOptions());
  return (
    <EvidenceFrame
      description="Every event is sealed in a signed log, which is checked against copies kept outside."
      actions={
        <Button icon={<ShieldCheck />} busy={check.isPending} onClick={() => check.mutate()}>
          Check now
        </Button>
      }
    >
      <Loaded query={query}>{(status) => <Details status={status} />}</Loaded>
    </EvidenceFrame>
  );
}
