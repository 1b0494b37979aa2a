'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { useSyncExternalStore, type ReactNode } from 'react';
import { api } from '@/components/client/trpc';
import { Button, ButtonLink } from '@/components/ui/button';
import { messageOf } from '@/components/ui/error-message';
import { Field, Input } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { LoadingState } from '@/components/ui/states';
import { Doorway } from './doorway';
import { NewPasswordField } from './new-password-field';
import { openSession } from './session';

const WORDS = {
  invitation: { title: 'Welcome to Signalbox', description: 'Choose a password, and your account is ready.' },
  reset: { title: 'Choose a new password', description: 'This signs you out everywhere else.' },
  recovery: {
    title: 'Recover admin access',
    description: 'This address becomes an admin who signs in with this password. The change goes on record.',
  },
};

function onHashChange(listener: () => void): () => void {
  window.addEventListener('hashchange', listener);
  return () => window.removeEventListener('hashchange', listener);
}

export function ChoosePassword(): ReactNode {
  const token = useSyncExternalStore(
    onHashChange,
    () => window.location.hash.slice(1),
    () => null,
  );
  const link = useQuery({
    queryKey: ['link', token],
    queryFn: () => api.access.readLink.mutate({ token: token ?? '' }),
    enabled: token !== null,
    staleTime: Infinity,
  });
  const choose = useMutation({
    async mutationFn(password: string) {
      const { email } = await api.access.redeemLink.mutate({ token: token ?? '', password });
      await openSession({ email, password });
    },
    onSuccess: () => window.location.replace('/'),
    meta: { inlineError: true },
  });

  if (link.error)
    return (
      <Doorway title="This link does not work" description={messageOf(link.error)}>
        <ButtonLink href="/" size="lg">
          Go to sign-in
        </ButtonLink>
      </Doorway>
    );
  if (!link.data)
    return (
      <Doorway title="Choose a password" description="Checking your link.">
        <LoadingState rows={2} />
      </Doorway>
    );
  return (
    <Doorway {...WORDS[link.data.purpose]}>
      <Form error={choose.error} onSubmit={(form) => choose.mutate(textOf(form, 'password'))}>
        <Field label="Email">
          <Input name="email" autoComplete="username" value={link.data.email} readOnly />
        </Field>
        <NewPasswordField label="New password" />
        <Button type="submit" variant="primary" size="lg" busy={choose.isPending || choose.isSuccess}>
          Save and sign in
        </Button>
      </Form>
    </Doorway>
  );
}
