'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import type { Waiting } from '@/server/domain/console-handle';
import { Doorway } from './doorway';
import { GroupList } from './group-list';
import { closeSession, openSso } from './session';

export function NoAccess({ name, email, groups, helpText }: Waiting): ReactNode {
  const again = useMutation({ mutationFn: openSso });
  return (
    <Doorway
      title="You have no access yet"
      description={`You are signed in as ${name}${email ? ` (${email})` : ''}, but no group of yours has a role in Signalbox.`}
    >
      <Callout title="What to ask for">
        <p className="whitespace-pre-line">
          {helpText ||
            'Ask a Signalbox admin which group you need, or to give you a role. They will find you in Settings, under People.'}
        </p>
      </Callout>
      <GroupList groups={groups} />
      <div className="grid gap-2">
        <Button variant="primary" size="lg" busy={again.isPending} onClick={() => again.mutate({})}>
          Check again
        </Button>
        <div className="flex flex-wrap justify-center gap-2">
          <Button variant="ghost" onClick={() => again.mutate({ anotherAccount: true })}>
            Use another account
          </Button>
          <Button variant="ghost" onClick={() => void closeSession()}>
            Sign out
          </Button>
        </div>
      </div>
    </Doorway>
  );
}
