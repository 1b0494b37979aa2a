import { useMutation } from '@tanstack/react-query';
import { Ban, Pin, PinOff, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input, Textarea } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { toast } from '@/components/ui/toast';
import type { Template } from './template';

interface DialogProps {
  template: Template;
  onClose: () => void;
}

function PromoteDialog({ template: { id, useCaseName }, onClose }: DialogProps): ReactNode {
  const whose = useCan('policy.manage') ? 'every team’s' : 'your own team’s';
  const [name, setName] = useState('');
  const [typedKey, setKey] = useState<string>();
  const key = typedKey ?? (name.toLowerCase().match(/[a-z][a-z\d]*/g) ?? []).join('-').slice(0, 64);
  const onSuccess = (): void => {
    toast(`Saved as the workflow “${name}”.`);
    onClose();
  };
  const promote = useMutation(
    trpc.planCache.promote.mutationOptions({ meta: { inlineError: true }, onSuccess }),
  );
  function submit(form: FormData): void {
    const lines = textOf(form, 'examples').split('\n');
    promote.mutate({ id, key, name, examples: lines.map((line) => line.trim()).filter(Boolean) });
  }
  return (
    <FormDialog
      title="Promote to a workflow"
      description={`The workflow has these steps, is open to ${whose} “${useCaseName}” runs, and never retires.`}
      submitLabel="Save workflow"
      mutation={promote}
      onClose={onClose}
      onSubmit={submit}
    >
      <Field label="Name">
        <Input required maxLength={100} value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      <Field label="Key" hint="What a request names it by.">
        <Input required maxLength={64} value={key} onChange={({ target }) => setKey(target.value)} />
      </Field>
      <Field
        label="Example requests"
        optional
        hint="One a line. With none, it runs only when a request names it."
      >
        <Textarea name="examples" rows={4} />
      </Field>
    </FormDialog>
  );
}

function EvictDialog({ template: { id }, onClose }: DialogProps): ReactNode {
  const evict = useMutation(
    trpc.planCache.evict.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <FormDialog
      danger
      title="Evict this template?"
      description="Its requests are planned afresh until it is restored. A planner may still choose the same steps."
      submitLabel="Evict template"
      mutation={evict}
      onClose={onClose}
      onSubmit={() => evict.mutate({ id })}
    />
  );
}

export function Actions({ template }: { template: Template }): ReactNode {
  const { id, pinned, status } = template;
  const [open, setOpen] = useState<'evict' | 'promote'>();
  const pin = useMutation(trpc.planCache[pinned ? 'unpin' : 'pin'].mutationOptions());
  const restore = useMutation(trpc.planCache.restore.mutationOptions());
  const close = (): void => setOpen(undefined);
  return (
    <>
      <Button icon={pinned ? <PinOff /> : <Pin />} busy={pin.isPending} onClick={() => pin.mutate({ id })}>
        {pinned ? 'Unpin' : 'Pin'}
      </Button>
      {status === 'evicted' ? (
        <Button icon={<Undo2 />} busy={restore.isPending} onClick={() => restore.mutate({ id })}>
          Restore
        </Button>
      ) : (
        <Button icon={<Ban />} onClick={() => setOpen('evict')}>
          Evict
        </Button>
      )}
      <Button variant="primary" onClick={() => setOpen('promote')}>
        Promote to a workflow
      </Button>
      {open === 'evict' && <EvictDialog template={template} onClose={close} />}
      {open === 'promote' && <PromoteDialog template={template} onClose={close} />}
    </>
  );
}
