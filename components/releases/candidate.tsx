import { useMutation } from '@tanstack/react-query';
import { Bird, Pin, Rocket, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { formatPercent } from '@/components/ui/format';
import { EmptyState } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { Changes } from './changes';
import { CanaryDialog, PinDialog, PromoteDialog, RollBackDialog } from './dialogs';
import { Figures } from './figures';
import { Gate } from './gate';
import type { Candidate } from './standing';

function CanaryCard({ candidate, onStart }: { candidate: Candidate; onStart: () => void }): ReactNode {
  const { canary, changes, gateProblem } = candidate;
  const mayManage = useCan('releases.manage');
  const stop = useMutation(trpc.releases.stopCanary.mutationOptions());
  const action =
    canary?.endedAt === null ? (
      <Button busy={stop.isPending} onClick={() => stop.mutate()}>
        Stop canary
      </Button>
    ) : (
      <Button
        icon={<Bird />}
        disabledReason={changes.length === 0 ? 'Nothing has been changed yet.' : gateProblem}
        onClick={onStart}
      >
        Start a canary
      </Button>
    );
  const description = canary ? (
    <>
      Release {canary.release} on {formatPercent(canary.share)} of new cases.{' '}
      {canary.endedAt ? 'Stopped' : 'Started'} <Time at={canary.endedAt ?? canary.startedAt} relative />.
    </>
  ) : (
    'A share of real cases, judged on what becomes of them.'
  );
  return (
    <Card flush title="3. Canary" description={description} actions={mayManage && action}>
      {canary ? (
        <Figures canary={canary} />
      ) : (
        <EmptyState compact icon={<Bird />} title="No canary yet">
          Every run is on the live release.
        </EmptyState>
      )}
    </Card>
  );
}

export function OpenCandidate({ candidate, live }: { candidate: Candidate; live: number }): ReactNode {
  const { name, openedAt, release, changes, canary } = candidate;
  const mayManage = useCan('releases.manage');
  const [dialog, setDialog] = useState<'pin' | 'canary' | 'promote' | 'roll back'>();
  const close = (): void => setDialog(undefined);
  return (
    <div className="grid grid-cols-1 gap-4">
      <div className="flex flex-wrap items-center gap-2">
        <div className="min-w-0 flex-1 basis-56">
          <h2 className="text-base font-semibold wrap-anywhere">{name}</h2>
          <p className="text-muted">
            Opened <Time at={openedAt} relative /> on release {live}
            {release > live && `, and now at release ${release}`}.
          </p>
        </div>
        {mayManage && (
          <div className="flex gap-2">
            <Button icon={<Undo2 />} onClick={() => setDialog('roll back')}>
              Roll back
            </Button>
            <Button
              variant={candidate.gateProblem ? 'secondary' : 'primary'}
              icon={<Rocket />}
              disabledReason={changes.length === 0 && 'Nothing has been changed yet.'}
              onClick={() => setDialog('promote')}
            >
              Promote
            </Button>
          </div>
        )}
      </div>
      <Card
        title="1. Changes"
        flush={changes.length === 0}
        actions={
          mayManage && (
            <Button
              icon={<Pin />}
              disabledReason={canary?.endedAt === null && 'Its canary is running.'}
              onClick={() => setDialog('pin')}
            >
              Pin a version
            </Button>
          )
        }
      >
        {changes.length > 0 ? (
          <Changes changes={changes} labels={['Live', 'Candidate']} />
        ) : (
          <EmptyState compact title="Nothing yet">
            Change a route, prompt, workflow, use case, rule or snapshot on its own screen, or pin a version
            here.
          </EmptyState>
        )}
      </Card>
      <Gate candidate={candidate} />
      <CanaryCard candidate={candidate} onStart={() => setDialog('canary')} />
      {dialog === 'pin' && <PinDialog onClose={close} />}
      {dialog === 'canary' && <CanaryDialog onClose={close} />}
      {dialog === 'promote' && <PromoteDialog candidate={candidate} onClose={close} />}
      {dialog === 'roll back' && <RollBackDialog from={release} to={live} onClose={close} />}
    </div>
  );
}
