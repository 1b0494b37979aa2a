'use client';

import { useState, type ChangeEvent, type ReactNode } from 'react';
import type { JsonObject } from '@/server/domain/json';
import { Field, Input, Select, Textarea } from './field';
import { formFieldsOf, readEdits, toText, type FormField } from './schema-values';

export interface SchemaFormState {
  fields: FormField[];
  /** Whether the value differs from the first one. */
  changed: boolean;
  /** The value so far, in which a field that is wrong keeps what it held. */
  draft: JsonObject;
  /** The typed value, or null after marking the fields that are wrong. The server checks the full contract. */
  read(): JsonObject | null;
  textOf(field: FormField): string;
  problemOf(field: FormField): string | undefined;
  edit(field: FormField, text: string): void;
}

/** Give the component that calls it a `key`, so that another subject starts a fresh form. */
export function useSchemaForm(schema: JsonObject | null, initial: JsonObject = {}): SchemaFormState {
  const [edits, setEdits] = useState<ReadonlyMap<string, string>>(new Map());
  const [checked, setChecked] = useState(false);
  const fields = formFieldsOf(schema, initial);
  const { value, problems } = readEdits(fields, initial, edits);
  return {
    fields,
    draft: value,
    changed: problems.size > 0 || JSON.stringify(value) !== JSON.stringify(initial),
    read() {
      setChecked(true);
      return problems.size > 0 ? null : value;
    },
    textOf: (field) => edits.get(field.name) ?? toText(field, initial[field.name]),
    problemOf: (field) => (checked ? problems.get(field.name) : undefined),
    edit: (field, text) => setEdits((before) => new Map(before).set(field.name, text)),
  };
}

export function SchemaForm({ form, autoFocus }: { form: SchemaFormState; autoFocus?: boolean }): ReactNode {
  return (
    <div className="grid gap-3">
      {form.fields.map((field, index) => (
        <Field
          key={field.name}
          label={field.label}
          optional={!field.required}
          error={form.problemOf(field)}
          hint={[field.schema.description, field.control === 'json' && 'Written as JSON.']
            .filter((part) => typeof part === 'string')
            .join(' ')}
        >
          <Control field={field} form={form} autoFocus={autoFocus && index === 0} />
        </Field>
      ))}
    </div>
  );
}

function Control({
  field,
  form,
  autoFocus,
}: {
  field: FormField;
  form: SchemaFormState;
  autoFocus?: boolean;
}): ReactNode {
  const value = form.textOf(field);
  // A one-line box would drop the line breaks of a long text. The kind is fixed so that focus is kept.
  const [long] = useState(value.length > 60 || value.includes('\n'));
  if (field.control === 'choice') {
    const options = field.choices.map((choice) => ({
      value: JSON.stringify(choice),
      label: typeof choice === 'boolean' ? (choice ? 'Yes' : 'No') : String(choice),
    }));
    return (
      <Select
        value={value}
        autoFocus={autoFocus}
        options={[{ value: '', label: 'Not set' }, ...options]}
        onChange={(text) => form.edit(field, text)}
      />
    );
  }
  const props = {
    value,
    autoFocus,
    onChange: (event: ChangeEvent<{ value: string }>) => form.edit(field, event.target.value),
  };
  if (field.control === 'json') return <Textarea {...props} className="font-mono" spellCheck={false} />;
  if (long) return <Textarea {...props} />;
  return <Input {...props} inputMode={field.control === 'text' ? undefined : 'decimal'} />;
}
