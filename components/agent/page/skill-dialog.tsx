import { useMutation, useQuery } from '@tanstack/react-query';
import { Fragment, useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input, Select, Textarea } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { fieldsOf } from '@/server/domain/fields';
import { isJsonObject, parseJson, type JsonObject } from '@/server/domain/json';
import { draftOf, TermsFields, termsOf } from '../fields/terms';
import type { Skill } from '../types';

const ALONE = 'alone';

/** Null for no contract; undefined for text that is not one. */
function schemaIn(text: string): JsonObject | null | undefined {
  if (!text.trim()) return null;
  const value = parseJson(text);
  return isJsonObject(value) ? value : undefined;
}

const asText = (schema: JsonObject | null): string => (schema ? JSON.stringify(schema, null, 2) : '');

function SchemaField({
  label,
  text,
  onChange,
}: {
  label: string;
  text: string;
  onChange: (text: string) => void;
}): ReactNode {
  return (
    <Field
      label={label}
      hint="JSON Schema. Empty means plain text."
      error={schemaIn(text) === undefined ? 'This is not a JSON object.' : null}
    >
      <Textarea
        rows={8}
        spellCheck={false}
        className="font-mono text-xs"
        value={text}
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}

export function SkillDialog({
  agentId: id,
  skill,
  onClose,
}: {
  agentId: string;
  skill: Skill;
  onClose: () => void;
}): ReactNode {
  const capabilityId = skill.id;
  const [draft, setDraft] = useState(draftOf(skill));
  const [inputText, setInputText] = useState(asText(skill.inputSchema));
  const [outputText, setOutputText] = useState(asText(skill.outputSchema));
  const [input, output] = [schemaIn(inputText), schemaIn(outputText)];
  const fields = fieldsOf(input === undefined ? skill.inputSchema : input);
  const similar = useQuery(trpc.agents.similar.queryOptions({ id, capabilityId })).data?.items ?? [];
  const save = useMutation(
    trpc.agents.updateSkill.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );

  const links = [
    ...similar
      .filter(
        ({ linkable, agentId }) => linkable && !skill.siblings.some((sibling) => sibling.id === agentId),
      )
      .map((other) => ({ value: other.capabilityId, label: `${other.agentName}: ${other.name}` })),
    ...(skill.siblings.length > 0 ? [{ value: ALONE, label: 'No other skill' }] : []),
  ];
  const linked = skill.siblings.map(({ name }) => name).join(', ') || 'No other skill';

  function submit(form: FormData): void {
    const link = textOf(form, 'link');
    const typed = (kind: string): Record<string, string> =>
      Object.fromEntries(
        fields
          .map(({ name }): [string, string] => [name, textOf(form, `${kind}:${name}`).trim()])
          .filter(([, value]) => value),
      );
    save.mutate({
      id,
      capabilityId,
      ...termsOf(draft),
      contract: { input, output },
      bindings: typed('bind'),
      lookups: typed('lookup'),
      linkTo: link === ALONE ? null : link || undefined,
    });
  }

  return (
    <FormDialog
      wide
      title={`Edit ${skill.name}`}
      submitLabel="Save"
      mutation={save}
      disabledReason={(input === undefined || output === undefined) && 'A contract is not valid JSON.'}
      onClose={onClose}
      onSubmit={submit}
    >
      <TermsFields draft={draft} claims={skill.claims} onChange={setDraft} />
      {links.length > 0 && (
        <Field label="Shares traffic with" hint="Link skills only if either can serve the other’s steps.">
          <Select name="link" options={[{ value: '', label: linked }, ...links]} />
        </Field>
      )}
      <details>
        <summary className="cursor-pointer py-1 font-medium">Contract and bound arguments</summary>
        <div className="grid gap-3 pt-2 sm:grid-cols-2">
          <SchemaField label="Takes" text={inputText} onChange={setInputText} />
          <SchemaField label="Gives" text={outputText} onChange={setOutputText} />
          {fields.length > 0 && (
            <p className="text-muted sm:col-span-2">
              Name an attribute of the requester beside an argument, and no plan can put anything else in it.
              Name a skill as its lookup, and its value must have come from that skill in the same run.
            </p>
          )}
          {fields.map(({ name, label }) => (
            <Fragment key={name}>
              <Field label={label}>
                <Input
                  name={`bind:${name}`}
                  placeholder="Not bound"
                  defaultValue={Object.hasOwn(skill.bindings, name) ? skill.bindings[name] : ''}
                />
              </Field>
              <Field label={`Lookup for ${label.toLowerCase()}`}>
                <Input
                  name={`lookup:${name}`}
                  placeholder="None"
                  defaultValue={Object.hasOwn(skill.lookups, name) ? skill.lookups[name] : ''}
                />
              </Field>
            </Fragment>
          ))}
        </div>
      </details>
    </FormDialog>
  );
}
