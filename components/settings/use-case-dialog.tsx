import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { RetentionFields, retentionOf } from '@/components/evidence/retention-fields';
import { GuardrailFields, guardrailsOf } from '@/components/models/guardrail-fields';
import { TIERS } from '@/components/ui/badge';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Fieldset, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { optionsOf } from '@/components/ui/options';
import { toast } from '@/components/ui/toast';
import { tierSchema } from '@/server/domain/capability';
import { MAX_DEPTH, MAX_STEPS } from '@/server/domain/envelope';
import { toMicros, toUsd } from '@/server/domain/money';
import { priorityModeSchema, useCaseSchema, type PriorityMode } from '@/server/domain/use-case';
import type { KeyedUseCase } from './use-case-yaml';

export const PRIORITIES: Record<PriorityMode, string> = {
  smart_fast: 'Quality and speed',
  smart_cheap: 'Quality and price',
  fast_cheap: 'Speed and price',
};

const ADMISSIONS = { high: 'Its runs go first', normal: 'Its runs take their turn', low: 'Its runs go last' };

const WIDENABLE = [
  ['costLimitMicros', 'The budget'],
  ['tierCeiling', 'The highest tier'],
] as const;

export function UseCaseDialog(props: {
  draft: KeyedUseCase;
  takenKeys: string[];
  onClose: () => void;
}): ReactNode {
  const { draft, takenKeys, onClose } = props;
  const { limits } = draft;
  const [exists] = useState(takenKeys.includes(draft.key));
  const [key, setKey] = useState(draft.key);
  const [anyDomain, setAnyDomain] = useState(limits.dataDomains === null);
  const clash = !exists && takenKeys.includes(key) && 'Another use case has this key.';
  const save = useMutation(
    trpc.policy.saveUseCase.mutationOptions({
      meta: { inlineError: true },
      onSuccess({ version }) {
        toast(`Saved as version ${version}.`);
        onClose();
      },
    }),
  );

  function submit(form: FormData): void {
    const numberOf = (name: string): number => Number(textOf(form, name));
    const domains = textOf(form, 'domains')
      .split(',')
      .map((domain) => domain.trim());
    save.mutate({
      ...draft,
      key,
      name: textOf(form, 'name'),
      priorityMode: priorityModeSchema.parse(form.get('priority')),
      admission: useCaseSchema.shape.admission.parse(form.get('admission')),
      guardrails: guardrailsOf(form),
      retention: retentionOf(form),
      limits: {
        ...limits,
        tierCeiling: tierSchema.parse(numberOf('tier')),
        costLimitMicros: toMicros(numberOf('budget')),
        deadlineMs: Math.round(numberOf('deadline') * 1000),
        stepLimit: numberOf('steps'),
        tokenLimit: numberOf('tokens'),
        depthLimit: numberOf('depth'),
        minConfidence: numberOf('confidence'),
        errorLimit: numberOf('errors'),
        hedging: form.has('hedging'),
        dataDomains: anyDomain ? null : domains.filter(Boolean),
        widenable: WIDENABLE.map(([limit]) => limit).filter((limit) => form.has(limit)),
      },
    });
  }

  return (
    <FormDialog
      wide
      title={exists ? `Edit ${draft.name}` : 'New use case'}
      submitLabel={exists ? 'Save new version' : 'Create use case'}
      mutation={save}
      disabledReason={clash}
      onClose={onClose}
      onSubmit={submit}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name">
          <Input name="name" defaultValue={draft.name} maxLength={100} required />
        </Field>
        <Field label="Key" hint="Lower case, for API callers. It cannot change." error={clash || null}>
          <Input
            value={key}
            onChange={(event) => setKey(event.target.value)}
            pattern="[a-z][a-z\d_\-]{0,63}"
            disabled={exists}
            required
          />
        </Field>
        <Field label="Prefer agents for">
          <Select name="priority" defaultValue={draft.priorityMode} options={optionsOf(PRIORITIES)} />
        </Field>
        <Field label="Highest tier">
          <Select
            name="tier"
            defaultValue={limits.tierCeiling}
            options={Object.entries(TIERS).map(([value, { meaning }]) => ({
              value,
              label: `${value}: ${meaning}`,
            }))}
          />
        </Field>
      </div>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Budget per run ($)">
          <Input
            name="budget"
            type="number"
            min={0}
            max={1_000_000}
            step="any"
            defaultValue={toUsd(limits.costLimitMicros)}
            required
          />
        </Field>
        <Field label="Deadline (seconds)" hint="Waiting for people does not count.">
          <Input
            name="deadline"
            type="number"
            min={0.001}
            step="any"
            defaultValue={limits.deadlineMs / 1000}
            required
          />
        </Field>
        <Field label="Tokens per run">
          <Input name="tokens" type="number" min={1} defaultValue={limits.tokenLimit} required />
        </Field>
        <Field label="Most steps">
          <Input
            name="steps"
            type="number"
            min={1}
            max={MAX_STEPS}
            defaultValue={limits.stepLimit}
            required
          />
        </Field>
        <Field label="Least confidence" hint="From 0 to 1. A less sure result goes to a person.">
          <Input
            name="confidence"
            type="number"
            min={0}
            max={1}
            step="any"
            defaultValue={limits.minConfidence}
            required
          />
        </Field>
        <Field label="Failed calls that halt a run" hint="When they are most of its calls.">
          <Input name="errors" type="number" min={1} defaultValue={limits.errorLimit} required />
        </Field>
        <Field label="Depth of child runs" hint="With 0, agents cannot start any.">
          <Input
            name="depth"
            type="number"
            min={0}
            max={MAX_DEPTH}
            defaultValue={limits.depthLimit}
            required
          />
        </Field>
        <Field label="When workers are full">
          <Select name="admission" defaultValue={draft.admission} options={optionsOf(ADMISSIONS)} />
        </Field>
      </div>
      <Checkbox
        name="hedging"
        label="Hedge slow reads"
        hint="A slow tier 1 call that is safe to repeat also goes to a second instance, within the budget."
        defaultChecked={limits.hedging}
      />
      <Fieldset legend="Data">
        <Checkbox label="Runs may reach any data domain" checked={anyDomain} onChange={setAnyDomain} />
        {!anyDomain && (
          <Field label="Allowed domains" hint="Separated by commas. Skills that reach any other are refused.">
            <Input name="domains" defaultValue={limits.dataDomains?.join(', ')} />
          </Field>
        )}
      </Fieldset>
      <Fieldset legend="For one action, a reviewer may raise">
        {WIDENABLE.map(([limit, label]) => (
          <Checkbox
            key={limit}
            name={limit}
            label={label}
            defaultChecked={limits.widenable.includes(limit)}
          />
        ))}
      </Fieldset>
      <GuardrailFields guardrails={draft.guardrails} />
      <RetentionFields retention={draft.retention} />
    </FormDialog>
  );
}
