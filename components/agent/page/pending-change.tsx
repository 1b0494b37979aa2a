import { useMutation } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Dialog } from '@/components/ui/dialog';
import { Form } from '@/components/ui/form';
import { countOf } from '@/components/ui/format';
import { Sentences } from '../sentences';
import type { Version } from '../types';

type Pending = NonNullable<NonNullable<Version['card']>['pending']>;

/** Lines that the other side lacks are marked, so that one change in a long contract stands out. */
function Side({
  label,
  text,
  other,
  tint,
}: {
  label: string;
  text: string | null;
  other: string | null;
  tint: string;
}): ReactNode {
  const shared = new Set(other?.split('\n'));
  return (
    <div className="min-w-0 rounded-md border px-2 py-1">
      <p className="text-xs text-muted">{label}</p>
      {text === null && <p className="text-muted">Nothing</p>}
      {text?.split('\n').map((line, index) => (
        <p key={index} className={clsx('written -mx-1 px-1', !shared.has(line) && ['font-medium', tint])}>
          {line}
        </p>
      ))}
    </div>
  );
}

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
        <ul aria-label="Differences" className="grid gap-3">
          {changes.map(({ subject, before, after }) => (
            <li key={subject} className="grid gap-x-2 gap-y-1 sm:grid-cols-2">
              <p className="font-medium wrap-anywhere sm:col-span-2">{subject}</p>
              <Side label="Now" text={before} other={after} tint="bg-danger-soft" />
              <Side label="If accepted" text={after} other={before} tint="bg-ok-soft" />
            </li>
          ))}
        </ul>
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
