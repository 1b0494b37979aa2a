import { useMutation } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import type { Stop } from '@/server/domain/stop-switch';
import type { Aim } from '@/server/operations/containment/targets';
import { KIND_LABELS, useSubjects, type Kind } from '../use-subjects';
import { Effects } from './effects';
import { SCOPES, SCOPE_KEYS } from './scopes';

const OPTIONS = SCOPE_KEYS.map((scope) => ({ value: scope, label: SCOPES[scope].action }));
const TYPING_MS = 400;

function isWhole({ scope, targetId, queueKey, upstreamId, model }: Aim): boolean {
  if (scope === 'pin') return Boolean(targetId && upstreamId && model?.trim());
  return scope === 'everything' || Boolean(targetId?.trim() && (scope !== 'divert' || queueKey));
}

function Choice(props: { kind: Kind; value: string | undefined; onChange: (id: string) => void }): ReactNode {
  return (
    <Field label={KIND_LABELS[props.kind]}>
      <Select
        required
        value={props.value ?? ''}
        options={useSubjects(props.kind)}
        onChange={props.onChange}
      />
    </Field>
  );
}

export function StopDialog({ initial, onClose }: { initial: Stop; onClose: () => void }): ReactNode {
  const [aim, setAim] = useState<Aim>({ scope: initial.scope, targetId: initial.targetId ?? undefined });
  const [settled, setSettled] = useState(aim);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(aim), aim.scope === 'source' || aim.model ? TYPING_MS : 0);
    return () => clearTimeout(timer);
  }, [aim]);
  const change = (part: Partial<Aim>): void => setAim({ ...aim, ...part });
  const { scope } = aim;
  const { kind, does, submit } = SCOPES[scope];
  const set = useMutation(
    trpc.policy.setStop.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      danger
      title="Set a stop switch"
      description="It holds in every process until it is lifted. Calls already sent are not taken back."
      submitLabel={submit}
      mutation={set}
      onClose={onClose}
      onSubmit={(form) => set.mutate({ ...aim, reason: textOf(form, 'reason') })}
    >
      <Field label="Switch" hint={does}>
        <Select value={scope} options={OPTIONS} onChange={(next) => setAim({ scope: next })} />
      </Field>
      {kind && <Choice kind={kind} value={aim.targetId} onChange={(targetId) => change({ targetId })} />}
      {scope === 'source' && (
        <Field label="Source id" hint="As answers cite it, such as KB-200.">
          <Input
            required
            maxLength={200}
            value={aim.targetId ?? ''}
            onChange={({ target }) => change({ targetId: target.value })}
          />
        </Field>
      )}
      {scope === 'divert' && (
        <Choice kind="queue" value={aim.queueKey} onChange={(queueKey) => change({ queueKey })} />
      )}
      {scope === 'pin' && (
        <>
          <Choice kind="upstream" value={aim.upstreamId} onChange={(upstreamId) => change({ upstreamId })} />
          <Field label="Model version" hint="The provider’s exact name for it, with its date if it has one.">
            <Input
              required
              maxLength={200}
              value={aim.model ?? ''}
              onChange={({ target }) => change({ model: target.value })}
            />
          </Field>
        </>
      )}
      {settled === aim && isWhole(aim) && <Effects aim={aim} />}
      <Field label="Reason" hint="For whoever wonders whether it can be lifted.">
        <Input name="reason" maxLength={500} required />
      </Field>
    </FormDialog>
  );
}
