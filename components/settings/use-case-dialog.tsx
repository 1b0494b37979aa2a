import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { RetentionFields, retentionOf } from '@/components/evidence/retention-fields';
import { KnowledgeFields, knowledgeOf } from '@/components/knowledge/use-case-fields';
import { GuardrailFields, guardrailsOf } from '@/components/models/guardrail-fields';
import { TIERS } from '@/components/ui/badge';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Fieldset, Input, Select } from '@/components/ui/field';
import { textOf, textsOf } from '@/components/ui/form';
import { followName } from '@/components/ui/key-from';
import { optionsOf } from '@/components/ui/options';
import { STATUSES } from '@/components/ui/status';
import { toast } from '@/components/ui/toast';
import { tierSchema } from '@/server/domain/capability';
import { END_STATES } from '@/server/domain/run-status';
import { useCaseSchema } from '@/server/domain/use-case';
import { Fold } from './fold';
import { LimitFields, limitsOf } from './limit-fields';
import { ModeFields, scheduleProblem, type Pace } from './mode-fields';
import type { KeyedUseCase } from './use-case-yaml';

const ADMISSIONS = { high: 'Its runs go first', normal: 'Its runs take their turn', low: 'Its runs go last' };

/** A run that would end in a state that is not allowed ends as a policy conflict. */
const OPTIONAL_ENDS = END_STATES.filter(
  (state): boolean => state !== 'policy_conflict' && state !== 'cancelled',
);

const WIDENABLE = [
  ['costLimitMicros', 'The budget'],
  ['tierCeiling', 'The highest tier'],
] as const;

export function UseCaseDialog(props: {
  draft: KeyedUseCase;
  /** From a file, so every part is shown: nothing should be saved unseen. */
  imported: boolean;
  takenKeys: string[];
  onClose: () => void;
}): ReactNode {
  const { draft, imported, takenKeys, onClose } = props;
  const { limits } = draft;
  const [exists] = useState(takenKeys.includes(draft.key));
  const [name, setName] = useState(draft.name);
  const [key, setKey] = useState(draft.key);
  const [anyDomain, setAnyDomain] = useState(limits.dataDomains === null);
  const { priorityMode, schedule, batchMinutes } = draft;
  const [pace, setPace] = useState<Pace>({ priorityMode, schedule, batchMinutes });
  const clash = !exists && takenKeys.includes(key) && 'Another use case has this key.';
  const save = useMutation(
    trpc.policy.saveUseCase.mutationOptions({
      meta: { inlineError: true, untilFresh: true },
      onSuccess({ version }) {
        toast(
          `Saved as version ${version}.${exists ? '' : ' Give it to a team under Teams, or to a person or a key.'}`,
        );
        onClose();
      },
    }),
  );

  function rename(next: string): void {
    if (!exists) setKey(followName(key, name, next));
    setName(next);
  }

  function submit(form: FormData): void {
    const domains = textOf(form, 'domains')
      .split(',')
      .map((domain) => domain.trim());
    save.mutate({
      ...draft,
      key,
      name: name.trim(),
      ...pace,
      admission: useCaseSchema.shape.admission.parse(form.get('admission')),
      guardrails: guardrailsOf(form),
      retention: retentionOf(form),
      ...knowledgeOf(form),
      limits: {
        ...limits,
        tierCeiling: tierSchema.parse(Number(form.get('tier'))),
        ...limitsOf(form),
        hedging: form.has('hedging'),
        workflowsOnly: form.has('workflowsOnly'),
        endStates: END_STATES.filter(
          (state) => !OPTIONAL_ENDS.includes(state) || textsOf(form, 'ends').includes(state),
        ),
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
      disabledReason={clash || scheduleProblem(pace.schedule)}
      onClose={onClose}
      onSubmit={submit}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name">
          <Input value={name} onChange={({ target }) => rename(target.value)} maxLength={100} required />
        </Field>
        <Field
          label="Key"
          hint="Lower case with no spaces, for API callers. It cannot change."
          error={clash || null}
        >
          <Input
            value={key}
            onChange={(event) => setKey(event.target.value)}
            pattern="[a-z][a-z\d_\-]{0,63}"
            disabled={exists}
            required
          />
        </Field>

        <Field label="Highest tier" className="sm:col-span-2">
          <Select
            name="tier"
            defaultValue={limits.tierCeiling}
            options={Object.entries(TIERS).map(([value, { meaning }]) => ({
              value,
              label: `${value}: ${meaning}`,
            }))}
          />
        </Field>
        <LimitFields main limits={limits} />
      </div>
      <Fieldset legend="Data">
        <Checkbox label="Runs may reach any data domain" checked={anyDomain} onChange={setAnyDomain} />
        {!anyDomain && (
          <Field label="Allowed domains" hint="Separated by commas. Skills that reach any other are refused.">
            <Input name="domains" defaultValue={limits.dataDomains?.join(', ')} />
          </Field>
        )}
      </Fieldset>
      <Checkbox
        name="workflowsOnly"
        label="Run only its stored workflows"
        hint="No planner and no plan of the caller’s. A request that fits no workflow goes to a person."
        defaultChecked={limits.workflowsOnly}
      />
      <Fold title="More limits" about="Tokens, steps, confidence and end states" open={imported}>
        <div className="grid gap-4 sm:grid-cols-2">
          <LimitFields limits={limits} />
        </div>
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
        <Fieldset legend="A run may end as" className="sm:grid-cols-3">
          {OPTIONAL_ENDS.map((state) => (
            <Checkbox
              key={state}
              name="ends"
              value={state}
              label={STATUSES[state].label}
              defaultChecked={limits.endStates.includes(state)}
            />
          ))}
        </Fieldset>
      </Fold>
      <Fold title="Speed and cost" about="Priority mode, schedule and hedging" open={imported}>
        <ModeFields pace={pace} onChange={setPace} />
        <Field label="When workers are full">
          <Select name="admission" defaultValue={draft.admission} options={optionsOf(ADMISSIONS)} />
        </Field>
        <Checkbox
          name="hedging"
          label="Hedge slow reads"
          hint="A slow tier 1 call that is safe to repeat also goes to a second instance, within the budget."
          defaultChecked={limits.hedging}
        />
      </Fold>
      <Fold title="Models and knowledge" about="Guardrails, sources and long-term memory" open={imported}>
        <GuardrailFields guardrails={draft.guardrails} />
        <KnowledgeFields knowledge={draft.knowledge} memory={draft.memory} />
      </Fold>
      <Fold title="Retention" about="What is kept as evidence, and for how long" open={imported}>
        <RetentionFields retention={draft.retention} />
      </Fold>
    </FormDialog>
  );
}
