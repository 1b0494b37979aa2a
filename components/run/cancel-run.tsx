import { useMutation } from '@tanstack/react-query';
import { CircleStop } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/dialog';
import type { Run } from './types';

export function CancelRun({ run, size }: { run: Run; size?: 'sm' }): ReactNode {
  const [open, setOpen] = useState(false);
  const entitled = useCan('runs.cancel_any') || run.mine;
  const cancel = useMutation(
    trpc.runs.cancel.mutationOptions({ onSuccess: () => setOpen(false), meta: { inlineError: true } }),
  );
  if (run.endedAt) return null;
  const obstacle = entitled
    ? 'The run is already stopping.'
    : 'Only the requester or an operator may cancel a run.';
  return (
    <>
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
