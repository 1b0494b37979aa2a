import { useState, type ReactNode } from 'react';
import { Field, Select, Textarea } from '@/components/ui/field';
import { optionsOf } from '@/components/ui/options';
import { SchemaForm, useSchemaForm } from '@/components/ui/schema-form';
import { REASON_CODES, type ReasonCode } from '@/server/domain/review';
import { changesOf } from '../item/changes';
import { Diff } from '../item/diff';
import type { Call } from '../types';
import { NoteField, Panel, noteOf, type FormProps } from './panel';

export function EditForm({ item, call, onMove, ...panel }: FormProps & { call: Call }): ReactNode {
  const { input, inputSchema } = call;
  const form = useSchemaForm(inputSchema, input.data ?? {});
  const [text, setText] = useState(input.text);
  const [chosen, setChosen] = useState<ReasonCode | null>(null);

  const changes = changesOf(input, { text, data: input.data && form.draft }, inputSchema);
  const code = chosen ?? (changes.some(({ after }) => typeof after === 'number') ? 'wrong_amount' : 'other');

  function submit(fields: FormData): void {
    const data = input.data && form.read();
    if (input.data && !data) return;
    onMove({ type: 'decide', choice: { action: 'edit', input: { text, data }, code, note: noteOf(fields) } });
  }
  return (
    <Panel
      {...panel}
      title="Edit and approve"
      description={
        item.approvers > 1
          ? 'An edit voids any earlier approval, and counts as yours.'
          : 'Your values run in place of the proposed ones.'
      }
      submitLabel="Approve with changes"
      disabledReason={
        !(input.data ? form.changed : changes.length > 0) &&
        'Change something first, or cancel and approve it as it is.'
      }
      onSubmit={submit}
    >
      {input.data ? (
        // Fields go side by side, which leaves more of the evidence in view.
        <div className="*:grid-cols-[repeat(auto-fit,minmax(9.5rem,1fr))] [&_div:has(>textarea)]:col-span-full">
          <SchemaForm form={form} />
        </div>
      ) : (
        <Field label="Instruction">
          <Textarea rows={4} required value={text} onChange={(event) => setText(event.target.value)} />
        </Field>
      )}
      <div className="grid gap-3 border-t pt-3 @xl:grid-cols-[3fr_2fr_2fr]">
        <div className="grid min-w-0 content-start gap-1.5">
          <p className="font-medium">Changes</p>
          {changes.length > 0 ? (
            <Diff changes={changes} />
          ) : (
            <p className="leading-8 text-muted">None yet.</p>
          )}
        </div>
        <Field label="Why it needed changing">
          <Select value={code} options={optionsOf(REASON_CODES)} onChange={setChosen} />
        </Field>
        <NoteField />
      </div>
    </Panel>
  );
}
