import { useMutation } from '@tanstack/react-query';
import { CircleStop, Pause, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/dialog';
import type { Run } from './types';

/** Pause, resume and cancel, while the run has not ended. */
export function SteerRun({ run, size }: { run: Run; size?: 'sm' }): ReactNode {
  const [open, setOpen] = useState(false);
  const entitled = useCan('runs.cancel_any') || run.mine;
  const cancel = useMutation(
    trpc.runs.cancel.mutationOptions({ onSuccess: () => setOpen(false), meta: { inlineError: true } }),
  );
  const hold = useMutation((run.paused ? trpc.runs.resume : trpc.runs.pause).mutationOptions());
  if (run.endedAt) return null;
  const obstacle = entitled
    ? 'The run is already stopping.'
    : 'Only the requester or an operator may pause or cancel a run.';
  return (
    <>
      <Button
        size={size}
        icon={run.paused ? <Play /> : <Pause />}
        busy={hold.isPending}
        disabledReason={!run.mayCancel && obstacle}
        onClick={() => hold.mutate({ id: run.id })}
      >
        {run.paused ? 'Resume' : 'Pause'}
      </Button>
      <Button
        size={size}
        icon={<CircleStop />}
        disabledReason={!run.mayCancel && obstacle}
        onClick={() => setOpen(true)}
      >
        Cancel run
      </Button>
      {open && (
        <FormDialog
          danger
          title="Cancel this run?"
          description="No more steps will start, and proposals that wait for review are withdrawn. An action that is already under way is not undone."
          submitLabel="Cancel run"
          cancelLabel="Let it run"
          mutation={cancel}
          onClose={() => setOpen(false)}
          onSubmit={() => cancel.mutate({ id: run.id })}
        />
      )}
    </>
  );
}
