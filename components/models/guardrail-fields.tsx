import type { ReactNode } from 'react';
import { Checkbox, Field, Fieldset, Select, Textarea } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { optionsOf } from '@/components/ui/options';
import { guardrailsSchema, type Guardrails } from '@/server/domain/guardrails';

const SWITCHES = [
  [
    'redactPersonal',
    'Keep personal data from models',
    'Contact details, cards and ids, but not names. The caller gets them back.',
  ],
  ['redactSecrets', 'Keep secrets from models', 'Keys, tokens and passwords. The caller gets them back.'],
  ['maskPersonal', 'Mask personal data that a model writes', null],
  ['maskSecrets', 'Mask keys that a model writes', null],
  ['keepContent', 'Keep prompts and replies as evidence', 'Encrypted, as the model saw and wrote them.'],
] as const;

const INJECTION: Record<Guardrails['injection'], string> = {
  flag: 'Note it in the evidence',
  block: 'Refuse the call',
  off: 'Do not screen',
};

export function guardrailsOf(form: FormData): Partial<Guardrails> {
  return {
    ...Object.fromEntries(SWITCHES.map(([name]) => [name, form.has(name)])),
    injection: guardrailsSchema.shape.injection.parse(form.get('injection')),
    maskTerms: textOf(form, 'maskTerms')
      .split('\n')
      .map((term) => term.trim())
      .filter(Boolean),
  };
}

export function GuardrailFields({ guardrails }: { guardrails: Guardrails }): ReactNode {
  return (
    <>
      <Fieldset legend="Guardrails on model calls" className="sm:grid-cols-2">
        {SWITCHES.map(([name, label, hint]) => (
          <Checkbox key={name} name={name} label={label} hint={hint} defaultChecked={guardrails[name]} />
        ))}
      </Fieldset>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field
          label="On signs of prompt injection"
          hint="A heuristic that misses some. The limits above are the defence."
        >
          <Select name="injection" options={optionsOf(INJECTION)} defaultValue={guardrails.injection} />
        </Field>
        <Field label="Terms to mask in replies" optional hint="One on each line.">
          <Textarea name="maskTerms" rows={2} defaultValue={guardrails.maskTerms.join('\n')} />
        </Field>
      </div>
    </>
  );
}
