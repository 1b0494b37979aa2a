import { useMutation } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Outcome } from '@/components/run/outcome';
import { useRun } from '@/components/run/use-run';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field, Select, Textarea } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { formatDuration } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Money } from '@/components/ui/money';
import { SchemaForm, useSchemaForm } from '@/components/ui/schema-form';
import { Loaded } from '@/components/ui/states';
import { StatusBadge } from '@/components/ui/status';
import { useUrlState } from '@/components/ui/use-url-state';
import { fieldsOf } from '@/server/domain/fields';
import type { JsonObject } from '@/server/domain/json';
import type { Agent, Skill } from '../types';

function Trial({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useRun(id)}>
      {(run) => (
        <div className="mt-4 grid grid-cols-1 gap-3 border-t pt-3">
          <p className="flex flex-wrap items-center gap-2 text-xs text-muted">
            <StatusBadge status={run.status} />
            <Money usd={run.spentUsd} /> · {formatDuration(run.activeMs)}
            <Link href={`/runs/${id}`} className="link ml-auto">
              Open the run
            </Link>
          </p>
          <Outcome run={run} />
        </div>
      )}
    </Loaded>
  );
}

/** A bound argument is not the requester's to fill in. */
function askedOf({ inputSchema, bindings }: Skill): JsonObject {
  const open = fieldsOf(inputSchema).filter(({ name }) => !Object.hasOwn(bindings, name));
  return { ...inputSchema, properties: Object.fromEntries(open.map(({ name, schema }) => [name, schema])) };
}

function TrialForm({
  agent,
  skill,
  onStart,
}: {
  agent: Agent;
  skill: Skill;
  onStart: (id: string) => void;
}): ReactNode {
  const form = useSchemaForm(askedOf(skill));
  const start = useMutation(
    trpc.runs.start.mutationOptions({ onSuccess: ({ id }) => onStart(id), meta: { inlineError: true } }),
  );
  const mayStart = useCan('runs.start');
  const typed = form.fields.length > 0;

  function submit(fields: FormData): void {
    const input = form.read();
    if (!input) return;
    const plan = { steps: [{ id: 'trial', capability: skill.key }] };
    start.mutate({ agentId: agent.id, request: textOf(fields, 'request').trim() || skill.name, input, plan });
  }

  return (
    <Form onSubmit={submit} error={start.error}>
      {typed && <SchemaForm form={form} />}
      <Field label={typed ? 'Instruction' : 'Request'} optional={typed}>
        <Textarea
          name="request"
          rows={typed ? 2 : 3}
          required={!typed}
          defaultValue={typed ? '' : skill.examples[0]}
        />
      </Field>
      <Button
        type="submit"
        variant="primary"
        icon={<Play />}
        className="justify-self-end"
        busy={start.isPending}
        disabledReason={
          (!mayStart && 'Your role cannot start runs.') ||
          (!agent.mayUse && 'You are not among those who may use this agent.') ||
          (!skill.offered && 'This version is cut off or has been replaced, so no call can go to it.')
        }
      >
        Try it
      </Button>
    </Form>
  );
}

export function TryIt({ agent, skills }: { agent: Agent; skills: Skill[] }): ReactNode {
  const [chosen, setChosen] = useState('');
  const [runId, setRunId] = useUrlState('run');
  const skill = skills.find(({ id }) => id === chosen) ?? skills[0];
  if (!skill) return null;
  return (
    <Card
      title="Try it"
      description="A real call, charged and reviewed like any other, but left out of adoption and reputation."
    >
      {skills.length > 1 && (
        <Field label="Skill" className="mb-4">
          <Select
            options={skills.map(({ id, name }) => ({ value: id, label: name }))}
            value={skill.id}
            onChange={setChosen}
          />
        </Field>
      )}
      <TrialForm key={skill.id} agent={agent} skill={skill} onStart={setRunId} />
      {runId && <Trial id={runId} />}
    </Card>
  );
}
