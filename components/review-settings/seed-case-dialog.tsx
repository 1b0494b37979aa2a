import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Fieldset, Input, Select, Textarea } from '@/components/ui/field';
import { optionsOf } from '@/components/ui/options';
import { SchemaForm, useSchemaForm } from '@/components/ui/schema-form';
import { isJsonObject, type JsonObject } from '@/server/domain/json';
import { FAULTS, MAX_NOTE_LENGTH } from '@/server/domain/review';
import { Repeated, type RowControl } from './repeated';
import type { CaseFile } from './seed-case-file';

type Skill = Outputs['queues']['seedSkills']['items'][number];
type Finding = CaseFile['evidence'][number];

const NO_FINDING: Finding = { text: '', data: null, sources: [] };

interface Props {
  queueKey: string;
  skills: Skill[];
  initial: CaseFile;
  onClose: () => void;
}

export function SeedCaseDialog({ queueKey, skills, initial, onClose }: Props): ReactNode {
  const [draft, setDraft] = useState(initial);
  const set = (changes: Partial<CaseFile>): void => setDraft({ ...draft, ...changes });
  const add = useMutation(
    trpc.queues.addSeedCase.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  const byKey = new Map(skills.map((skill) => [skill.key, skill]));
  const skill = byKey.get(draft.skillKey);
  const form = useSchemaForm(
    skill?.inputSchema ?? null,
    (draft.skillKey === initial.skillKey && initial.args) || {},
  );
  function chooseSkill(skillKey: string): void {
    const missing = byKey.get(skillKey)?.usualSteps?.slice(draft.evidence.length) ?? [];
    set({ skillKey, evidence: [...draft.evidence, ...missing.map(() => NO_FINDING)] });
  }
  function submit(): void {
    const args = form.read();
    if (args) add.mutate({ ...draft, queueKey, args: form.fields.length > 0 ? args : null });
  }
  return (
    <FormDialog
      wide
      title="Write a seed case"
      description="Make it read like a real item. Its names and record numbers change each time that it is used. Its fault must be visible from what the reviewer is shown."
      submitLabel="Add case"
      mutation={add}
      onClose={onClose}
      onSubmit={submit}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Skill">
          <Select
            required
            value={skill?.key ?? ''}
            onChange={chooseSkill}
            options={[
              { value: '', label: 'Choose a skill' },
              ...[...byKey.values()].map(({ key, name, agentName }) => ({
                value: key,
                label: `${name} (${agentName})`,
              })),
            ]}
          />
        </Field>
        <Field label="Fault">
          <Select
            value={draft.fault ?? ''}
            onChange={(fault) => set({ fault: fault || null })}
            options={optionsOf({ ...FAULTS, '': 'None: it should be approved' })}
          />
        </Field>
      </div>
      <Field label="Request" hint="What the requester asked for.">
        <Textarea
          required
          rows={2}
          value={draft.requestText}
          onChange={({ target }) => set({ requestText: target.value })}
        />
      </Field>
      {form.fields.length > 0 && (
        <Fieldset legend="Proposed arguments" className="rounded-lg border p-3">
          <SchemaForm form={form} />
        </Fieldset>
      )}
      <Fieldset legend="Evidence" className="gap-y-2">
        <p className="text-xs text-muted">
          One finding for each step that comes before this action in a real run, in the same order.
        </p>
        <Repeated
          noun="finding"
          max={20}
          rows={draft.evidence}
          key={draft.skillKey}
          blank={NO_FINDING}
          onChange={(evidence) => set({ evidence })}
        >
          {(finding, row) => (
            <FindingFields finding={finding} row={row} step={skill?.usualSteps?.[row.index]} />
          )}
        </Repeated>
      </Fieldset>
      <Field label="Explanation" hint="What the reviewer is told after deciding.">
        <Textarea
          required
          rows={2}
          maxLength={MAX_NOTE_LENGTH}
          value={draft.explanation}
          onChange={({ target }) => set({ explanation: target.value })}
        />
      </Field>
    </FormDialog>
  );
}

/** Null for an empty box, and undefined for anything but a JSON object. */
function objectOf(text: string): JsonObject | null | undefined {
  if (!text.trim()) return null;
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function FindingFields({
  finding,
  row,
  step,
}: {
  finding: Finding;
  row: RowControl<Finding>;
  step?: string;
}): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-3 rounded-lg border p-3">
      <div className="flex items-end gap-2">
        <Field label={`What ${step ? `“${step}”` : 'the step'} found`} className="flex-1">
          <Textarea
            required
            rows={2}
            maxLength={MAX_NOTE_LENGTH}
            value={finding.text}
            onChange={({ target }) => row.set({ text: target.value })}
          />
        </Field>
        {row.removeButton}
      </div>
      <Field label="Its fields, as JSON" optional>
        <Textarea
          rows={2}
          spellCheck={false}
          className="font-mono"
          defaultValue={finding.data ? JSON.stringify(finding.data, null, 2) : ''}
          onChange={({ target }) => {
            const data = objectOf(target.value);
            target.setCustomValidity(data === undefined ? 'Enter a JSON object, such as {"total": 40}.' : '');
            row.set({ data: data ?? null });
          }}
        />
      </Field>
      <Repeated
        noun="source"
        max={20}
        rows={finding.sources}
        blank={{ id: '' }}
        onChange={(sources) => row.set({ sources })}
      >
        {({ id, title = '', date = '' }, source) => (
          <div className="flex flex-wrap items-end gap-2">
            <Field label="Source" className="flex-1 basis-28">
              <Input
                required
                maxLength={200}
                value={id}
                onChange={({ target }) => source.set({ id: target.value })}
              />
            </Field>
            <Field label="Title" className="flex-2 basis-36">
              <Input
                maxLength={300}
                value={title}
                onChange={({ target }) => source.set({ title: target.value || undefined })}
              />
            </Field>
            <Field label="Date">
              <Input
                type="date"
                defaultValue={date}
                onChange={({ target }) => source.set({ date: target.value || undefined })}
              />
            </Field>
            {source.removeButton}
          </div>
        )}
      </Repeated>
    </div>
  );
}
