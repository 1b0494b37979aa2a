'use client';

import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Field, Input } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import type { Doorway as Ways } from '@/server/domain/console-handle';
import { Doorway } from './doorway';
import { Forgotten } from './forgotten';
import { notePasswordChanged, usePasswordChanged } from './password-changed';
import { openSession, openSso } from './session';

interface Props extends Ways {
  demo: boolean;
  problem?: string;
  /** By default, the address that is open. */
  returnTo?: string;
}

export function SignIn({
  needsSetup,
  providerName,
  passwords,
  mailsResets,
  demo,
  problem,
  returnTo,
}: Props): ReactNode {
  const [view, setView] = useState<'sso' | 'password' | 'forgotten'>(providerName ? 'sso' : 'password');
  const passwordChanged = usePasswordChanged();
  const sso = useMutation({ mutationFn: () => openSso({ returnTo }) });
  const signIn = useMutation({
    mutationFn: openSession,
    onSuccess() {
      notePasswordChanged(false);
      if (returnTo) window.location.replace(returnTo);
      else window.location.reload();
    },
    meta: { inlineError: true },
  });
  if (view === 'forgotten') return <Forgotten mailsResets={mailsResets} onBack={() => setView('password')} />;
  return (
    <Doorway title="Sign in" description="The control room for your company’s AI agents.">
      {problem && <Callout tone="danger">{problem}</Callout>}
      {passwordChanged && (
        <Callout tone="ok" title="Your password is changed">
          That signed you out everywhere. Sign in with the new one.
        </Callout>
      )}
      {needsSetup && (
        <Callout title="There is no admin yet">
          Open the one-time set-up link that the server printed when it started.
        </Callout>
      )}
      {demo && <Callout>The terminal that started the demo lists a sign-in for each role.</Callout>}
      {providerName && (
        <Button
          variant={view === 'sso' ? 'primary' : 'secondary'}
          size="lg"
          busy={sso.isPending}
          onClick={() => sso.mutate()}
        >
          Continue with {providerName}
        </Button>
      )}
      {view === 'sso' && passwords !== 'nobody' && (
        <Button variant="ghost" onClick={() => setView('password')}>
          {passwords === 'admins' ? 'Admins: use a password' : 'Use a password'}
        </Button>
      )}
      {view === 'password' && (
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
          <Button variant="ghost" className="order-last" onClick={() => setView('forgotten')}>
            Forgot your password?
          </Button>
        </Form>
      )}
    </Doorway>
  );
}
