'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { DatabaseBackup, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Page, PageHeader } from '@/components/ui/page';
import { EmptyState, Loaded } from '@/components/ui/states';
import { toast } from '@/components/ui/toast';
import { Findings } from './findings';

export function RestorePage(): ReactNode {
  const status = useQuery(trpc.restore.status.queryOptions(undefined, { meta: { live: [] } }));
  const [releasing, setReleasing] = useState(false);
  const { stopped, mustRestart } = status.data ?? {};
  return (
    <Page>
      <PageHeader
        back={{ href: '/operations', label: 'Operations' }}
        title="Backup and restore"
        description="What the last restore lost, and what was done about it."
        badges={stopped && <Badge tone="warn">Dispatch is stopped</Badge>}
        actions={
          stopped &&
          !mustRestart && (
            <Button variant="primary" icon={<Play />} onClick={() => setReleasing(true)}>
              Release dispatch
            </Button>
          )
        }
      />
      {mustRestart && (
        <Callout tone="danger" title="The database went back in time while Signalbox was running">
          Restart every Signalbox process. This page then shows what was lost, and lets you release dispatch.
        </Callout>
      )}
      <Loaded query={status}>
        {({ restore }) =>
          restore ? (
            <Findings restore={restore} />
          ) : (
            <Card>
              <EmptyState icon={<DatabaseBackup />} title="This database has never been restored">
                Take a backup with <code>signalbox backup FILE</code> where the server runs. It holds the
                keys, so it is encrypted, and no role can download one here.
              </EmptyState>
            </Card>
          )
        }
      </Loaded>
      {releasing && (
        <Release journalFound={status.data?.restore?.journalFound} onClose={() => setReleasing(false)} />
      )}
    </Page>
  );
}

function Release({ journalFound, onClose }: { journalFound?: boolean; onClose: () => void }): ReactNode {
  const release = useMutation(
    trpc.restore.release.mutationOptions({
      onSuccess() {
        toast('Dispatch is released.');
        onClose();
      },
      meta: { inlineError: true },
    }),
  );
  return (
    <FormDialog
      title="Release dispatch"
      description="Runs go on. Before an unfinished run takes any action, a reviewer is asked whether it has already happened. Make sure that the old installation is no longer running."
      submitLabel="Release"
      mutation={release}
      onClose={onClose}
      onSubmit={(form) => release.mutate({ reason: textOf(form, 'reason') })}
    >
      {!journalFound && (
        <Callout tone="warn">
          No journal was found. After the release, later erasures and revocations stay undone.
        </Callout>
      )}
      <Field label="What you checked">
        <Input name="reason" maxLength={500} required />
      </Field>
    </FormDialog>
  );
}
