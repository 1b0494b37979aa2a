'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { NewPasswordField } from '@/components/access/new-password-field';
import { notePasswordChanged } from '@/components/access/password-changed';
import { trpc } from '@/components/client/trpc';
import { useViewer } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Card, Fact, Facts } from '@/components/ui/card';
import { Field, Input } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { can } from '@/server/domain/roles';
import { RoleBadges } from './roles';

export function Account(): ReactNode {
  const viewer = useViewer();
  const change = useMutation(
    trpc.access.changePassword.mutationOptions({
      // The live stream may see the session end, and load the page again, before the answer arrives.
      onMutate: () => notePasswordChanged(true),
      onError: () => notePasswordChanged(false),
      onSuccess: () => window.location.reload(),
      meta: { inlineError: true },
    }),
  );
  return (
    <div className="grid max-w-2xl grid-cols-1 gap-5">
      <Card
        title="Your account"
        description={
          viewer.usesSso
            ? 'You sign in through your company’s identity provider, which keeps your password.'
            : 'An admin sets these.'
        }
      >
        <Facts>
          <Fact label="Name">{viewer.name}</Fact>
          <Fact label="Team">{viewer.teamName}</Fact>
          <Fact label="Roles">
            <RoleBadges roles={viewer.roles} />
          </Fact>
          <Fact label="May read">
            {can(viewer, 'content.read')
              ? 'The content of every run that you can see'
              : 'The content of your own runs'}
          </Fact>
        </Facts>
      </Card>
      {!viewer.usesSso && (
        <Card title="Password" description="Changing it signs you out everywhere, here too.">
          <Form
            error={change.error}
            className="max-w-sm"
            onSubmit={(form) =>
              change.mutate({ current: textOf(form, 'current'), next: textOf(form, 'password') })
            }
          >
            <Field label="Current password">
              <Input name="current" type="password" autoComplete="current-password" required />
            </Field>
            <NewPasswordField label="New password" />
            <Button type="submit" variant="primary" className="order-last w-fit" busy={change.isPending}>
              Change password
            </Button>
          </Form>
        </Card>
      )}
    </div>
  );
}
