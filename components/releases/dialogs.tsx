import { useMutation, useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Callout } from '@/components/ui/callout';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Fieldset, Input, Select } from '@/components/ui/field';
import { textOf, textsOf } from '@/components/ui/form';
import { Loaded } from '@/components/ui/states';
import { toast } from '@/components/ui/toast';
import { MEASURES, measureSchema, rollbackPath } from '@/server/domain/release';
import { listOf } from '@/server/domain/words';
import { Comparison } from './changes';
import { closing, type Candidate } from './standing';

interface Props {
  onClose: () => void;
}

export function OpenDialog({ onClose }: Props): ReactNode {
  const open = useMutation(trpc.releases.open.mutationOptions(closing(onClose)));
  return (
    <FormDialog
      title="Open a candidate"
      description="Until it is promoted or rolled back, everyone’s changes to routes, prompts, workflows, use cases, rules and versions gather in it. New runs stay on the live release."
      submitLabel="Open candidate"
      mutation={open}
      onClose={onClose}
      onSubmit={(form) => open.mutate({ name: textOf(form, 'name'), pinAgents: form.has('pinAgents') })}
    >
      <Field label="Name">
        <Input name="name" maxLength={100} required />
      </Field>
      <Checkbox
        name="pinAgents"
        label="First pin every agent to its oldest active version"
        hint="For trying a new version of an agent, which would otherwise get live traffic too. The pins stay afterwards."
      />
    </FormDialog>
  );
}

export function PinDialog({ onClose }: Props): ReactNode {
  const pinnable = useQuery(trpc.releases.pinnable.queryOptions());
  const pin = useMutation(trpc.releases.pin.mutationOptions(closing(onClose)));
  const [id, setId] = useState<string>();
  const chosen = pinnable.data?.items.find((item) => item.id === id) ?? pinnable.data?.items[0];
  return (
    <FormDialog
      title="Pin a version"
      description="The release’s runs call no other version. If this one is retired or replaced at its address, they cannot call it at all."
      submitLabel="Save"
      mutation={pin}
      onClose={onClose}
      disabledReason={!chosen && 'No agent or tool is registered.'}
      onSubmit={(form) =>
        chosen && pin.mutate({ kind: chosen.kind, id: chosen.id, version: textOf(form, 'version') || null })
      }
    >
      <Loaded query={pinnable}>
        {({ items }) => (
          <>
            <Field label="Agent or tool">
              <Select
                value={chosen?.id}
                onChange={setId}
                options={items.map(({ id: value, kind, name }) => ({
                  value,
                  label: kind === 'tool' ? `Tool: ${name}` : name,
                }))}
              />
            </Field>
            <Field label="Version">
              <Select
                key={chosen?.id}
                name="version"
                options={[
                  ...(chosen?.versions ?? []).toReversed().map(({ version, active }) => ({
                    value: version,
                    label: active ? version : `${version} (deprecated)`,
                  })),
                  { value: '', label: 'No pin: follow the registry' },
                ]}
              />
            </Field>
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}

export function CanaryDialog({ onClose }: Props): ReactNode {
  const useCases = useQuery(trpc.policy.useCaseNames.queryOptions()).data?.items ?? [];
  const start = useMutation(trpc.releases.startCanary.mutationOptions(closing(onClose)));
  return (
    <FormDialog
      wide
      title="Start a canary"
      description="Its runs are real, and so are their effects. It rolls back by itself once any measure is shown to be worse."
      submitLabel="Start canary"
      mutation={start}
      onClose={onClose}
      onSubmit={(form) =>
        start.mutate({
          share: Number(textOf(form, 'share')) / 100,
          useCases: [textOf(form, 'useCase')].filter(Boolean),
          expected: measureSchema.array().parse(textsOf(form, 'expected')),
        })
      }
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Share of new cases (%)" hint="A larger share is judged sooner.">
          <Input name="share" type="number" min={1} max={50} defaultValue={10} required />
        </Field>
        <Field label="Use case" hint="Cases that the change cannot reach only blur the figures.">
          <Select
            name="useCase"
            options={[
              { value: '', label: 'Every use case' },
              ...useCases.map(({ key, name }) => ({ value: key, label: name })),
            ]}
          />
        </Field>
      </div>
      <Fieldset legend="Meant to rise, so never a reason to roll back" className="sm:grid-cols-2">
        {measureSchema.options.map((measure) => (
          <Checkbox key={measure} name="expected" value={measure} label={MEASURES[measure][0]} />
        ))}
      </Fieldset>
    </FormDialog>
  );
}

export function PromoteDialog({ candidate, onClose }: Props & { candidate: Candidate }): ReactNode {
  const { name, release, gateProblem, untested, canary } = candidate;
  const mayOverride = useCan('policy.manage');
  const promote = useMutation(
    trpc.releases.promote.mutationOptions(
      closing(() => {
        toast(`Release ${release} is live.`);
        onClose();
      }),
    ),
  );
  const open = canary?.figures.filter(({ verdict }) => verdict === 'undecided') ?? [];
  return (
    <FormDialog
      title={`Promote “${name}”`}
      description={`Every new run is pinned to release ${release}. Runs under way keep their own.`}
      submitLabel="Promote"
      mutation={promote}
      onClose={onClose}
      disabledReason={
        gateProblem && !mayOverride && 'Only an admin may promote what has not passed the gate.'
      }
      onSubmit={(form) => promote.mutate({ ungated: textOf(form, 'ungated') || undefined })}
    >
      {gateProblem && <Callout tone="warn">{gateProblem}</Callout>}
      {untested && (
        <Callout tone="warn">
          The evaluation set is empty, so the gate has tested nothing
          {canary ? '.' : ', and it has had no canary.'}
        </Callout>
      )}
      {!gateProblem && !untested && !canary && (
        <Callout>It has passed the gate, and has had no canary.</Callout>
      )}
      {open.length > 0 && (
        <Callout>
          The canary has not ruled out a rise in{' '}
          {listOf(open.map(({ measure }) => MEASURES[measure][0].toLowerCase()))}.
        </Callout>
      )}
      {(untested || (gateProblem && mayOverride)) && (
        <Field label="Why it goes live all the same" hint="This goes on record.">
          <Input name="ungated" maxLength={500} required />
        </Field>
      )}
    </FormDialog>
  );
}

export function RollBackDialog({ from, to, onClose }: Props & { from: number; to: number }): ReactNode {
  const router = useRouter();
  const rollBack = useMutation(
    trpc.releases.rollBack.mutationOptions({
      meta: { inlineError: true },
      onSuccess: ({ id }) => (id ? router.push(rollbackPath(id)) : onClose()),
    }),
  );
  return (
    <FormDialog
      wide
      danger
      title={`Roll back to release ${to}`}
      description="A new release restores its combination, and any open candidate is given up. What the undone releases did is listed, to be reconciled and signed off."
      submitLabel="Roll back"
      mutation={rollBack}
      onClose={onClose}
      onSubmit={(form) => rollBack.mutate({ to, reason: textOf(form, 'reason') })}
    >
      <Field label="Reason" hint="It stays on record, so leave personal data out.">
        <Input name="reason" maxLength={500} required />
      </Field>
      <Comparison from={from} to={to} />
    </FormDialog>
  );
}
