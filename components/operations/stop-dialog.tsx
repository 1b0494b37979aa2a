import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Callout } from '@/components/ui/callout';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Segmented } from '@/components/ui/segmented';
import { stopScopeSchema, type Stop } from '@/server/domain/stop-switch';
import { SCOPES, useStopTargets } from './stop-targets';

const SCOPE_OPTIONS = Object.entries(SCOPES).map(([scope, label]) => ({
  value: stopScopeSchema.parse(scope),
  label,
}));

export function StopDialog({ initial, onClose }: { initial: Stop; onClose: () => void }): ReactNode {
  const [{ scope, targetId }, setStop] = useState(initial);
  const targets = useStopTargets()[scope];
  const set = useMutation(
    trpc.policy.setStop.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      danger
      title="Set a stop switch"
      description="New calls are refused until it is lifted, approved ones too. Calls already sent are not taken back."
      submitLabel={scope === 'everything' ? 'Stop everything' : 'Stop calls'}
      mutation={set}
      onClose={onClose}
      onSubmit={(form) =>
        set.mutate({ scope, targetId: targetId ?? undefined, reason: textOf(form, 'reason') })
      }
    >
      <Segmented
        label="What to stop"
        options={SCOPE_OPTIONS}
        value={scope}
        onChange={(next) => setStop({ scope: next, targetId: null })}
      />
      {scope === 'everything' ? (
        <Callout tone="warn">No run of any team will be able to call any agent.</Callout>
      ) : (
        <Field label={SCOPES[scope]}>
          <Select
            required
            value={targetId ?? ''}
            options={[{ value: '', label: 'Choose…' }, ...targets]}
            onChange={(next) => setStop({ scope, targetId: next })}
          />
        </Field>
      )}
      <Field label="Reason" hint="For whoever wonders whether it can be lifted.">
        <Input name="reason" maxLength={500} required />
      </Field>
    </FormDialog>
  );
}
