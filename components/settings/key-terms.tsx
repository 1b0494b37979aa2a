import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useUseCaseOptions } from '@/components/client/use-use-cases';
import { ListField } from '@/components/review-settings/inputs';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field } from '@/components/ui/field';
import { Picker } from '@/components/ui/picker';

export type Key = Outputs['access']['keys']['items'][number];
export type KeyTerms = Pick<Key, 'useCaseKeys' | 'vouchesFor'>;

/** What only an admin decides about a key. */
export function KeyTermsFields({
  terms,
  onChange,
}: {
  terms: KeyTerms;
  onChange: (terms: KeyTerms) => void;
}): ReactNode {
  const { useCaseKeys, vouchesFor } = terms;
  return (
    <>
      <Field
        label="Use cases"
        hint="It may pick only these, and the first is its default. With none, it has its team’s."
      >
        <Picker
          options={useUseCaseOptions()}
          values={useCaseKeys}
          placeholder="Add a use case"
          onChange={(keys) => onChange({ ...terms, useCaseKeys: keys })}
        />
      </Field>
      <Checkbox
        label="Acts on behalf of its own end users"
        hint="For an application that signs its users in itself. Each is then the requester, with no right that the key lacks. The key’s only role must be Requester."
        checked={vouchesFor !== null}
        onChange={(on) => onChange({ ...terms, vouchesFor: on ? [] : null })}
      />
      {vouchesFor && (
        <ListField
          label="Attributes that it may state"
          hint="Separated by commas. Skills bind arguments to them, and review rules can read them."
          placeholder="customerId"
          value={vouchesFor}
          onChange={(names) => onChange({ ...terms, vouchesFor: names })}
        />
      )}
    </>
  );
}

export function KeyTermsDialog({ target, onClose }: { target: Key; onClose: () => void }): ReactNode {
  const [terms, setTerms] = useState<KeyTerms>({
    useCaseKeys: target.useCaseKeys,
    vouchesFor: target.vouchesFor,
  });
  const save = useMutation(
    trpc.access.changeKey.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      title={`Edit ${target.name}`}
      submitLabel="Save"
      mutation={save}
      onClose={onClose}
      onSubmit={() => save.mutate({ id: target.id, ...terms })}
    >
      <KeyTermsFields terms={terms} onChange={setTerms} />
    </FormDialog>
  );
}
