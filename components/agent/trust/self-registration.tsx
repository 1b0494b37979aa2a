import { useMutation } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { Dialog, FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Link } from '@/components/ui/link';

function NewKey({ teamId, onClose }: { teamId: string; onClose: () => void }): ReactNode {
  const create = useMutation(
    trpc.agents.createRegistrationKey.mutationOptions({ meta: { inlineError: true }, gcTime: 0 }),
  );
  if (!create.data) {
    return (
      <FormDialog
        title="New registration key"
        submitLabel="Create key"
        mutation={create}
        onClose={onClose}
        onSubmit={(form) => create.mutate({ teamId, name: textOf(form, 'name') })}
      >
        <Field label="Name">
          <Input name="name" required maxLength={100} placeholder="The deployment that will hold it" />
        </Field>
      </FormDialog>
    );
  }
  const command = [
    `curl ${window.location.origin}/api/v1/agents/announce`,
    `-H 'Authorization: Bearer ${create.data.secret}'`,
    `-H 'Content-Type: application/json'`,
    `-d '{"cardUrl": "https://agent.example.com"}'`,
  ].join(' \\\n  ');
  return (
    <Dialog
      wide
      title="Copy the key now"
      description="It cannot be shown again. Have each instance make this call when it starts."
      onClose={onClose}
    >
      <div className="flex items-start gap-2 rounded-md border bg-subtle py-2 pr-1 pl-3">
        <pre className="written flex-1 font-mono text-xs">{command}</pre>
        <CopyButton text={create.data.secret} label="Copy the key" />
      </div>
    </Dialog>
  );
}

export function SelfRegistration({ teamId }: { teamId: string }): ReactNode {
  const [creating, setCreating] = useState(false);
  return (
    <Card
      title="Self-registration"
      actions={
        <Button icon={<Plus />} onClick={() => setCreating(true)}>
          New registration key
        </Button>
      }
    >
      <p className="max-w-2xl text-muted">
        With a registration key, an agent can announce itself for the team and send heartbeats, and do nothing
        else. Its skills count as tier 3 until an owner sets their tier. The keys are listed and revoked under{' '}
        <Link className="link" href="/settings/keys">
          API keys
        </Link>
        .
      </p>
      {creating && <NewKey teamId={teamId} onClose={() => setCreating(false)} />}
    </Card>
  );
}
