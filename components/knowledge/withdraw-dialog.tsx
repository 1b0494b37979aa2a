import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Callout } from '@/components/ui/callout';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Select } from '@/components/ui/field';
import { countOf } from '@/components/ui/format';
import { optionsOf } from '@/components/ui/options';
import { toast } from '@/components/ui/toast';
import { WITHDRAWAL_REASONS } from '@/server/domain/knowledge';
import type { Document } from './standing';

export function describeEffects({
  runCount,
  moreRuns,
  unfinishedCount,
  memoryItems,
  snapshots,
}: Outputs['knowledge']['effects']): string {
  return [
    `${moreRuns ? 'At least ' : ''}${countOf(runCount, 'run')} used it${unfinishedCount > 0 ? `, ${unfinishedCount} still under way` : ''}.`,
    memoryItems > 0 && `${countOf(memoryItems, 'memory item')} came from it.`,
    snapshots.length > 0 && `It is in ${countOf(snapshots.length, 'snapshot')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function WithdrawDialog({
  document: { id, supersedes },
  onClose,
}: {
  document: Pick<Document, 'id' | 'supersedes'>;
  onClose: () => void;
}): ReactNode {
  const [reason, setReason] = useState<keyof typeof WITHDRAWAL_REASONS>('wrong');
  const effects = useQuery(trpc.knowledge.effects.queryOptions({ id }));
  const withdraw = useMutation(
    trpc.knowledge.withdraw.mutationOptions({
      meta: { inlineError: true },
      onSuccess(affected) {
        toast(`Withdrew ${id}. ${describeEffects(affected)}`);
        onClose();
      },
    }),
  );
  return (
    <FormDialog
      danger
      title={`Withdraw ${id}`}
      description="From this moment no search returns it, as of any day or from any snapshot. This cannot be undone."
      submitLabel="Withdraw"
      mutation={withdraw}
      onSubmit={(form) => withdraw.mutate({ id, reason, restore: form.has('restore') })}
      onClose={onClose}
    >
      {effects.data && <Callout>{describeEffects(effects.data)}</Callout>}
      <Field label="Why">
        <Select value={reason} onChange={setReason} options={optionsOf(WITHDRAWAL_REASONS)} />
      </Field>
      {supersedes.length > 0 && (
        <Checkbox
          name="restore"
          label={`Put ${supersedes.join(', ')} back in force`}
          hint="Otherwise what it has superseded stays superseded."
        />
      )}
    </FormDialog>
  );
}
