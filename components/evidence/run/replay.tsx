import { useMutation, useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { trpc, type Inputs, type Outputs } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { UseSuccessor } from '@/components/knowledge/cited-document';
import type { WithSuccessor } from '@/components/knowledge/with-successor';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Checkbox, Field, Select, Textarea } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { EmptyState, Loaded } from '@/components/ui/states';
import type { StepResult } from '@/server/domain/result';
import type { RunRow } from '../search/search';
import { DataFields, type ReadData } from './data-fields';
import { Paths } from './paths';
import { ReleaseField } from './release-field';

interface Target {
  label: string;
  names: Pick<NonNullable<Inputs['evidence']['replay']['replace']>[number], 'stepId' | 'sourceId'>;
  recorded: StepResult | null;
}

type Cited = Outputs['evidence']['run']['cited'];

function targetsOf(
  steps: { id: string; name: string }[],
  told: Outputs['runs']['explain']['steps'],
  cited: Cited,
): Target[] {
  const outputs = steps.map(({ id, name }, index) => ({
    label: `Output of ${name}`,
    names: { stepId: id },
    recorded: told[index]?.result ?? null,
  }));
  const sources = cited.map(({ stepId, sourceId }) => {
    const recorded = outputs.find(({ names }) => names.stepId === stepId)?.recorded ?? null;
    const title = recorded?.sources.find(({ id }) => id === sourceId)?.title ?? sourceId;
    return [sourceId, { label: `Source: ${title}`, names: { sourceId }, recorded }] as const;
  });
  return [...new Map(sources).values(), ...outputs];
}

function ReplayForm({ run, targets }: { run: RunRow; targets: Target[] }): ReactNode {
  const mayCall = useCan('runs.start');
  const mayListReleases = useCan('releases.read');
  const [policy, setPolicy] = useState<'then' | 'current' | 'other'>('then');
  const [chosen, setChosen] = useState('');
  const readData = useRef<ReadData>(null);
  const target = chosen ? targets[Number(chosen)] : undefined;
  const [offered, setOffered] = useState<WithSuccessor>();
  const draft = offered ?? target?.recorded;
  const replay = useMutation(trpc.evidence.replay.mutationOptions({ meta: { inlineError: true } }));

  function submit(form: FormData): void {
    const data = readData.current?.();
    if (target && data === undefined) return;
    replay.mutate({
      id: run.id,
      replace: target && [{ ...target.names, text: textOf(form, 'text'), data, source: offered?.source }],
      release:
        policy === 'other' ? Number(textOf(form, 'release')) : policy === 'current' ? policy : undefined,
      callAgain: form.has('callAgain'),
    });
  }
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[20rem_minmax(0,1fr)]">
      <Card title="What if…" description="A replay cannot execute anything.">
        <Form onSubmit={submit} error={replay.error}>
          <Field label="Policy">
            <Select
              value={policy}
              onChange={(next) => setPolicy(next)}
              options={[
                { value: 'then', label: `As it was (release ${run.release})` },
                { value: 'current', label: 'Today’s limits and rules' },
                ...(mayListReleases ? [{ value: 'other' as const, label: 'Another release’s' }] : []),
              ]}
            />
          </Field>
          {policy === 'other' && <ReleaseField />}
          <Field label="Replace">
            <Select
              value={chosen}
              onChange={(next) => {
                setChosen(next);
                setOffered(undefined);
              }}
              options={[
                { value: '', label: 'Nothing' },
                ...targets.map(({ label }, index) => ({ value: String(index), label })),
              ]}
            />
          </Field>
          {target?.names.sourceId && (
            <UseSuccessor id={target.names.sourceId} recorded={target.recorded} onUse={setOffered} />
          )}
          {target && (
            <div key={`${chosen} ${Boolean(offered)}`} className="grid gap-4">
              <Field label="With this text">
                <Textarea name="text" rows={5} defaultValue={draft?.text} />
              </Field>
              <DataFields ref={readData} data={draft?.data ?? null} />
            </div>
          )}
          <Checkbox
            name="callAgain"
            label="Call tier 1 steps again"
            disabled={!mayCall}
            hint={
              mayCall
                ? 'Only those whose input has changed, as trial runs in your name.'
                : 'Your role cannot start runs, so it cannot call agents.'
            }
          />
          <Button type="submit" variant="primary" icon={<Play />} busy={replay.isPending}>
            Replay
          </Button>
        </Form>
      </Card>
      {replay.data ? (
        <Paths key={replay.submittedAt} replay={replay.data} />
      ) : (
        <EmptyState icon={<Play />} title="See where the path would have parted">
          Change a source, an output or the policy. The run is played again from its recorded outputs.
        </EmptyState>
      )}
    </div>
  );
}

function Recorded({ run, cited }: { run: RunRow; cited: Cited }): ReactNode {
  const view = useQuery(trpc.runs.get.queryOptions({ id: run.id }));
  const explanation = useQuery(trpc.runs.explain.queryOptions({ id: run.id }));
  return (
    <Loaded query={view}>
      {({ steps }) => (
        <Loaded query={explanation}>
          {(told) => <ReplayForm run={run} targets={targetsOf(steps, told.steps, cited)} />}
        </Loaded>
      )}
    </Loaded>
  );
}

export function Replay({ run, readable, erased, cited }: Outputs['evidence']['run']): ReactNode {
  const why =
    (run.stepNames.length === 0 && 'The run has no plan.') ||
    (!readable && 'A replay shows content. An admin can give you leave to read it.') ||
    (erased > 0 &&
      'Content that a replay needs has expired or been erased. A legal hold keeps a case’s content for longer.');
  return why ? (
    <EmptyState title="This run cannot be replayed">{why}</EmptyState>
  ) : (
    <Recorded run={run} cited={cited} />
  );
}
