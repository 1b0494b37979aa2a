import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { viewerZone } from '@/components/adoption/range';
import { trpc } from '@/components/client/trpc';
import { useTeamOptions } from '@/components/client/use-teams';
import { useUseCaseOptions } from '@/components/client/use-use-cases';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { optionsOf } from '@/components/ui/options';
import { budgetName, type BudgetScope } from '@/server/domain/budget';
import { PERIODS, type Budget } from './burn-table';

const SCOPES: Record<BudgetScope, string> = { team: 'Team', use_case: 'Use case', agent: 'Agent' };
const LIMITS = [
  ['limitUsd', 'Dollars'],
  ['limitTokens', 'Tokens'],
  ['limitCalls', 'Calls'],
] as const;

type Subject = Pick<Budget, 'scope' | 'targetId' | 'period'>;

function SubjectFields({
  subject,
  onChange,
}: {
  subject: Subject;
  onChange: (subject: Subject) => void;
}): ReactNode {
  const { scope, targetId, period } = subject;
  const [name, setName] = useState('');
  const agents = useQuery(
    trpc.agents.list.queryOptions(
      { name },
      { enabled: scope === 'agent', placeholderData: keepPreviousData },
    ),
  ).data;
  const options = {
    team: useTeamOptions(),
    use_case: useUseCaseOptions(),
    agent:
      agents?.items.map((agent) => ({ value: agent.id, label: `${agent.name} (${agent.teamName})` })) ?? [],
  };
  return (
    <div className="grid gap-4 sm:grid-cols-3">
      <Field label="Applies to">
        <Select
          options={optionsOf(SCOPES)}
          value={scope}
          onChange={(next) => onChange({ scope: next, targetId: '', period })}
        />
      </Field>
      {scope === 'agent' && (name || agents?.nextCursor) && (
        <Field label="Find by name">
          <Input value={name} maxLength={200} onChange={({ target }) => setName(target.value)} />
        </Field>
      )}
      <Field label={SCOPES[scope]}>
        <Select
          options={[{ value: '', label: 'Choose' }, ...options[scope]]}
          value={targetId}
          onChange={(id) => onChange({ ...subject, targetId: id })}
          required
        />
      </Field>
      <Field label="Resets">
        <Select
          options={optionsOf(PERIODS)}
          value={period}
          onChange={(next) => onChange({ ...subject, period: next })}
        />
      </Field>
    </div>
  );
}

export function BudgetDialog({ budget, onClose }: { budget?: Budget; onClose: () => void }): ReactNode {
  const [subject, setSubject] = useState<Subject>(budget ?? { scope: 'team', targetId: '', period: 'month' });
  const { scope, targetId, period } = subject;
  const others = useQuery(trpc.budgets.list.queryOptions()).data?.items ?? [];
  const clash =
    !budget &&
    others.find((other) => other.scope === scope && other.targetId === targetId && other.period === period);
  const save = useMutation(
    trpc.budgets.save.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  const zone = budget?.zone ?? viewerZone();

  function submit(form: FormData): void {
    const numberOf = (name: string): number | undefined =>
      textOf(form, name) ? Number(textOf(form, name)) : undefined;
    save.mutate({
      scope,
      targetId,
      period,
      zone: textOf(form, 'zone') || zone,
      warnPercent: numberOf('warn'),
      ...Object.fromEntries(LIMITS.map(([name]) => [name, numberOf(name)])),
    });
  }
  return (
    <FormDialog
      wide
      title={budget ? `Edit the ${budgetName(budget)}` : 'New budget'}
      description="Give one limit or several. What the period has already spent counts."
      submitLabel="Save budget"
      mutation={save}
      disabledReason={clash && !save.isSuccess && `The ${budgetName(clash)} exists. Edit it instead.`}
      onClose={onClose}
      onSubmit={submit}
    >
      {!budget && <SubjectFields subject={subject} onChange={setSubject} />}
      <div className="grid gap-4 sm:grid-cols-3">
        {LIMITS.map(([name, label]) => (
          <Field key={name} label={label}>
            <Input
              name={name}
              type="number"
              min={0}
              step={name === 'limitUsd' ? 'any' : 1}
              placeholder="No limit"
              defaultValue={budget?.[name] ?? undefined}
            />
          </Field>
        ))}
      </div>
      {period !== 'minute' && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Warn at (%)" hint="Admins and the team’s leads get a notice.">
            <Input
              name="warn"
              type="number"
              min={1}
              max={100}
              defaultValue={budget?.warnPercent ?? 80}
              required
            />
          </Field>
          <Field label="Days begin in">
            <Select
              name="zone"
              defaultValue={zone}
              options={[...new Set(['UTC', zone, ...Intl.supportedValuesOf('timeZone')])].map((value) => ({
                value,
                label: value,
              }))}
            />
          </Field>
        </div>
      )}
    </FormDialog>
  );
}
