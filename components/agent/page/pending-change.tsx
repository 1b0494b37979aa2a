import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Dialog } from '@/components/ui/dialog';
import { Differences } from '@/components/ui/differences';
import { Form } from '@/components/ui/form';
import { countOf } from '@/components/ui/format';
import { Sentences } from '../sentences';
import type { Version } from '../types';

type Pending = NonNullable<NonNullable<Version['card']>['pending']>;

interface Props {
  id: string;
  versionId: string;
  pending: Pending;
  onClose: () => void;
}

function ChangeDialog({ id, versionId, pending: { digest, changes, warnings }, onClose }: Props): ReactNode {
  const decide = useMutation(
    trpc.agents.decideChange.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  const send = (decision: 'accept' | 'decline'): void => decide.mutate({ id, versionId, digest, decision });
  return (
    <Dialog
      wide
      title="The card has changed"
      description="If you accept, the terms that you set stay, new skills start at tier 3, and no credential follows an endpoint to another origin."
      onClose={onClose}
    >
      <Form error={decide.error} onSubmit={() => send('accept')}>
        <Differences changes={changes} />
        <Sentences tone="warn" items={warnings} />
        <div className="order-last flex justify-end gap-2">
          <Button busy={decide.isPending} onClick={() => send('decline')}>
            Decline
          </Button>
          <Button type="submit" variant="primary" busy={decide.isPending}>
            Accept
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

export function PendingChange({ agentId, version }: { agentId: string; version: Version }): ReactNode {
  // The dialog keeps the change that it opened with, so that a newer one cannot be accepted unseen.
  const [shown, setShown] = useState<Pending | null>(null);
  const pending = version.card?.pending;
  return (
    <>
      {pending && (
        <Callout
          tone="warn"
          title={`The card of version ${version.version} has changed`}
          action={
            <Button onClick={() => setShown(pending)}>
              See {countOf(pending.changes.length, 'difference')}
            </Button>
          }
        >
          Calls go on as before until you decide.
        </Callout>
      )}
      {shown && (
        <ChangeDialog id={agentId} versionId={version.id} pending={shown} onClose={() => setShown(null)} />
      )}
    </>
  );
}
