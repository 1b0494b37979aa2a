import { useMutation } from '@tanstack/react-query';
import { ThumbsDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Textarea } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import type { Run } from './types';

export function MarkedWrongBadge(): ReactNode {
  return (
    <Badge tone="danger" icon={<ThumbsDown />}>
      Marked wrong
    </Badge>
  );
}

export function MarkWrong({ run }: { run: Run }): ReactNode {
  const [open, setOpen] = useState(false);
  const mark = useMutation(
    trpc.runs.markWrong.mutationOptions({ onSuccess: () => setOpen(false), meta: { inlineError: true } }),
  );
  if (run.markedWrong) return <MarkedWrongBadge />;
  if (!run.mine || run.status !== 'completed') return null;
  return (
    <>
      <Button variant="ghost" size="sm" icon={<ThumbsDown />} onClick={() => setOpen(true)}>
        Mark wrong
      </Button>
      {open && (
        <FormDialog
          title="Mark this answer wrong"
          description="It counts against the agents that gave it, and stays in the run’s record."
          submitLabel="Mark wrong"
          mutation={mark}
          onClose={() => setOpen(false)}
          onSubmit={(form) => mark.mutate({ id: run.id, note: textOf(form, 'note') })}
        >
          <Field label="What is wrong with it?" optional>
            <Textarea name="note" maxLength={2000} />
          </Field>
        </FormDialog>
      )}
    </>
  );
}
