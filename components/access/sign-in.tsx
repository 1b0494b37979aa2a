'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Field, Input } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { Doorway } from './doorway';
import { openSession } from './session';

export function SignIn({ needsSetup, demo }: { needsSetup: boolean; demo: boolean }): ReactNode {
  const signIn = useMutation({
    mutationFn: openSession,
    onSuccess: () => window.location.reload(),
    meta: { inlineError: true },
  });
  return (
    <Doorway title="Sign in" description="The control room for your company’s AI agents.">
      {needsSetup && (
        <Callout title="There is no admin yet">
          Open the one-time set-up link that the server printed when it started.
        </Callout>
      )}
      {demo && <Callout>The terminal that started the demo lists a sign-in for each role.</Callout>}
      <Form
        error={signIn.error}
        onSubmit={(form) =>
          signIn.mutate({ email: textOf(form, 'email'), password: textOf(form, 'password') })
        }
      >
        <Field label="Email">
          <Input name="email" type="email" autoComplete="username" required autoFocus />
        </Field>
        <Field label="Password">
          <Input name="password" type="password" autoComplete="current-password" required />
        </Field>
        <Button type="submit" variant="primary" size="lg" busy={signIn.isPending || signIn.isSuccess}>
          Sign in
        </Button>
      </Form>
    </Doorway>
  );
}
