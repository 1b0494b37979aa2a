import { useMutation } from '@tanstack/react-query';
import { RotateCcw } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { FormDialog } from '@/components/ui/dialog';
import type { Run, Step } from './types';

/** The finished steps that changed something and would be done a second time. Steps are in plan order. */
function repeatedActions(steps: Step[], from: Step | undefined): Step[] {
  const redone = new Set<string>();
  for (const { id, after, status } of steps) {
    if (id === from?.id || status !== 'completed' || after.some((before) => redone.has(before)))
      redone.add(id);
  }
  return steps.filter(({ id, status, tier }) => redone.has(id) && status === 'completed' && tier > 1);
}

/** Starts a new run from one step, or with none, from the steps that did not finish. */
export function Rerun({ run, from }: { run: Run; from?: Step }): ReactNode {
  const router = useRouter();
  const [open, setOpen] = useState(false);
  const rerun = useMutation(
    trpc.runs.rerun.mutationOptions({
      onSuccess: ({ id }) => router.push(`/runs/${id}`),
      meta: { inlineError: true },
    }),
  );
  const unfinished = run.reason !== 'answered' && run.steps.some(({ status }) => status !== 'completed');
  if (!run.mine || run.parentId || !run.endedAt || !(from || unfinished)) return null;
  const repeated = repeatedActions(run.steps, from).map(({ name }) => `“${name}”`);
  return (
    <>
      <Button size={from && 'sm'} icon={<RotateCcw />} className="w-fit" onClick={() => setOpen(true)}>
        {from ? 'Rerun from here' : 'Rerun what failed'}
      </Button>
      {open && (
        <FormDialog
          title={from ? `Rerun from “${from.name}”?` : 'Rerun what failed?'}
          description="This starts a new run in the same case. Earlier results are kept; approvals are not."
          submitLabel="Rerun"
          danger={repeated.length > 0}
          mutation={rerun}
          onClose={() => setOpen(false)}
          onSubmit={() => rerun.mutate({ id: run.id, stepId: from?.id })}
        >
          {repeated.length > 0 && (
            <Callout tone="warn">
              {repeated.join(', ')} already took effect, and would be done a second time.
            </Callout>
          )}
        </FormDialog>
      )}
    </>
  );
}
