import { useMutation } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { api, queryClient, trpc } from '@/components/client/trpc';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { keyFrom } from '@/components/ui/key-from';
import { toast } from '@/components/ui/toast';
import type { Stored } from './types';

export function CreateDialog(props: {
  name: string;
  yaml: string;
  onCreated: () => void;
  onClose: () => void;
}): ReactNode {
  const { name, yaml, onCreated, onClose } = props;
  const router = useRouter();
  const create = useMutation(
    trpc.workflows.save.mutationOptions({
      meta: { inlineError: true },
      onSuccess({ key, version }) {
        toast(`Saved as version ${version}.`);
        onCreated();
        router.replace(`/workflows/${key}`);
      },
    }),
  );
  return (
    <FormDialog
      title={`Create “${name}”`}
      submitLabel="Create workflow"
      mutation={{ error: create.error, isPending: create.isPending || create.isSuccess }}
      onClose={onClose}
      onSubmit={(form) => create.mutate({ key: textOf(form, 'key'), yaml, baseVersion: 0 })}
    >
      <Field label="Key" hint="Lower case, for API callers. It cannot change.">
        <Input name="key" defaultValue={keyFrom(name)} pattern="[a-z][a-z\d_\-]{0,63}" required />
      </Field>
    </FormDialog>
  );
}

export function RetireDialog({ stored, onClose }: { stored: Stored; onClose: () => void }): ReactNode {
  const router = useRouter();
  // With no mutation key, this page's own query is not fetched again only to find nothing.
  const retire = useMutation({
    mutationFn: () => api.workflows.retire.mutate({ key: stored.key }),
    meta: { inlineError: true },
    onSuccess() {
      queryClient.removeQueries(trpc.workflows.list.queryFilter());
      router.replace('/workflows');
    },
  });
  return (
    <FormDialog
      danger
      title={`Retire “${stored.name}”?`}
      description="No new run can use it, and those under way finish. Export it first if you may want it back."
      submitLabel="Retire workflow"
      mutation={retire}
      onClose={onClose}
      onSubmit={() => retire.mutate()}
    />
  );
}
