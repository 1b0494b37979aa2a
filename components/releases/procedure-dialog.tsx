import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Textarea } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { closing } from './standing';

interface Props {
  capabilityId: string;
  name: string;
  text: string | null;
  onClose: () => void;
}

export function ProcedureDialog({ capabilityId, name, text, onClose }: Props): ReactNode {
  const save = useMutation(trpc.releases.saveProcedure.mutationOptions(closing(onClose)));
  return (
    <FormDialog
      title={`Reconciling “${name}”`}
      description="It holds for every version of the agent. A rollback shows it beside the calls that it lists."
      submitLabel="Save"
      mutation={save}
      onClose={onClose}
      onSubmit={(form) => save.mutate({ capabilityId, text: textOf(form, 'text') })}
    >
      <Field label="Procedure" hint="How a person finds out whether a call took effect, and puts it right.">
        <Textarea name="text" rows={6} maxLength={4000} defaultValue={text ?? ''} required />
      </Field>
    </FormDialog>
  );
}
