import { useMutation } from '@tanstack/react-query';
import { CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import type { Run } from '@/components/run/types';
import { Button } from '@/components/ui/button';
import { Input } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { setUrlParams } from '@/components/ui/use-url-state';

/** A request in the same case, which can lean on what this run was about. */
export function FollowUp({ run }: { run: Run }): ReactNode {
  const start = useMutation(
    trpc.runs.start.mutationOptions({
      onSuccess: ({ id }) => setUrlParams({ run: id }, 'push'),
      meta: { inlineError: true },
    }),
  );
  return (
    <Form
      error={start.error}
      onSubmit={(form) => start.mutate({ request: textOf(form, 'request'), follows: run.id })}
    >
      <div className="flex items-center gap-2">
        <Input
          name="request"
          aria-label="Follow-up"
          placeholder="Ask more about this…"
          autoComplete="off"
          required
          className="flex-1"
        />
        <Button type="submit" icon={<CornerDownRight />} busy={start.isPending || start.isSuccess}>
          Follow up
        </Button>
      </div>
    </Form>
  );
}
