import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useTeamOptions } from '@/components/client/use-teams';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { PeriodFields, periodOf } from '../day-fields';

export function HoldDialog({ caseId, onClose }: { caseId?: string; onClose: () => void }): ReactNode {
  const teams = useTeamOptions();
  const people = useQuery(trpc.access.people.queryOptions()).data?.items ?? [];
  const place = useMutation(
    trpc.evidence.placeHold.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  function submit(form: FormData): void {
    const [teamId, principalId] = ['team', 'requester'].map((name) => textOf(form, name) || undefined);
    place.mutate({ name: textOf(form, 'name'), caseId, teamId, principalId, ...periodOf(form) });
  }
  return (
    <FormDialog
      title={caseId ? 'Hold this case' : 'Place a legal hold'}
      description="Content under a hold neither expires nor can be erased, until the hold is released."
      submitLabel="Place hold"
      mutation={place}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Matter" hint="Your reference for it. Auditors see this.">
        <Input name="name" maxLength={200} required />
      </Field>
      {!caseId && (
        <>
          <Field label="Team">
            <Select name="team" options={[{ value: '', label: 'Every team' }, ...teams]} />
          </Field>
          <Field label="Requester">
            <Select
              name="requester"
              options={[
                { value: '', label: 'Everyone' },
                ...people.map(({ id, name }) => ({ value: id, label: name })),
              ]}
            />
          </Field>
          <PeriodFields />
        </>
      )}
    </FormDialog>
  );
}
