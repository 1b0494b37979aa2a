import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Field, Input } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { Doorway } from './doorway';

export function Forgotten({ mailsResets, onBack }: { mailsResets: boolean; onBack: () => void }): ReactNode {
  const request = useMutation(trpc.access.requestReset.mutationOptions({ meta: { inlineError: true } }));
  return (
    <Doorway
      title="Reset your password"
      description={
        mailsResets
          ? 'Signalbox will e-mail you a link.'
          : 'Ask an admin for a reset link. They make one in Settings, under People.'
      }
    >
      {request.isSuccess && (
        <div role="status">
          <Callout tone="ok">
            If {request.variables.email} has a password here, a link is on its way. It works for an hour.
          </Callout>
        </div>
      )}
      {mailsResets && !request.isSuccess && (
        <Form error={request.error} onSubmit={(form) => request.mutate({ email: textOf(form, 'email') })}>
          <Field label="Email">
            <Input name="email" type="email" autoComplete="username" required autoFocus />
          </Field>
          <Button type="submit" variant="primary" size="lg" busy={request.isPending}>
            Send the link
          </Button>
        </Form>
      )}
      {!mailsResets && (
        <p className="text-muted">
          If you are the only admin, run <code className="text-xs">signalbox recover YOUR_EMAIL</code> on the
          server.
        </p>
      )}
      <Button variant="ghost" onClick={onBack}>
        Back
      </Button>
    </Doorway>
  );
}
