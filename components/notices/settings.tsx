'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Switch } from '@/components/ui/field';
import { Loaded } from '@/components/ui/states';

export function NoticeSettings(): ReactNode {
  const preferences = useQuery(trpc.notices.preferences.queryOptions());
  const save = useMutation(trpc.notices.savePreferences.mutationOptions());
  const isAdmin = useCan('policy.manage');
  return (
    <Card title="Email" description="Your notices always appear under the bell. They can be emailed too.">
      <Loaded query={preferences}>
        {({ email, emailAvailable }) => (
          <div className="grid gap-3">
            <Switch
              label="Email me my notices"
              checked={email}
              onChange={(on) => save.mutate({ email: on })}
            />
            {!emailAvailable && (
              <Callout title="No email is sent yet">
                {isAdmin ? (
                  <>
                    Set <code className="text-xs">SIGNALBOX_SMTP_URL</code> and{' '}
                    <code className="text-xs">SIGNALBOX_MAIL_FROM</code>, then restart Signalbox.
                  </>
                ) : (
                  'An admin has to connect a mail server first.'
                )}
              </Callout>
            )}
          </div>
        )}
      </Loaded>
    </Card>
  );
}
