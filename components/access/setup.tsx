'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type Inputs } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Field, Input } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { Doorway } from './doorway';
import { NewPasswordField } from './new-password-field';
import { openSession } from './session';

export function Setup({ token }: { token: string }): ReactNode {
  const setup = useMutation({
    async mutationFn(input: Inputs['access']['setup']) {
      await api.access.setup.mutate(input);
      await openSession({ email: input.email, password: input.password });
    },
    onSuccess: () => window.location.replace('/'),
    meta: { inlineError: true },
  });
  return (
    <Doorway title="Set up Signalbox" description="Make the first admin. This link works once.">
      <Form
        error={setup.error}
        onSubmit={(form) =>
          setup.mutate({
            token,
            name: textOf(form, 'name'),
            email: textOf(form, 'email'),
            password: textOf(form, 'password'),
          })
        }
      >
        <Field label="Name">
          <Input name="name" autoComplete="name" maxLength={100} required autoFocus />
        </Field>
        <Field label="Email">
          <Input name="email" type="email" autoComplete="username" required />
        </Field>
        <NewPasswordField label="Password" />
        <Button type="submit" variant="primary" size="lg" busy={setup.isPending || setup.isSuccess}>
          Create admin
        </Button>
      </Form>
    </Doorway>
  );
}
