import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { TermsFields, termsOf, type TermsDraft } from '@/components/agent/fields/terms';
import { Button } from '@/components/ui/button';
import { Checkbox, Field, Fieldset, Input, Textarea } from '@/components/ui/field';
import { textOf, textsOf } from '@/components/ui/form';
import { DEFAULT_TIMEOUT_MS } from '@/server/domain/capability';
import { fieldsOf } from '@/server/domain/fields';
import type { Terms } from '@/server/domain/tool';
import type { Tool } from '../types';

export function draftOf({ terms }: Tool): TermsDraft {
  return {
    tier: String(terms?.riskTier ?? ''),
    idempotent: terms?.idempotent ?? false,
    delegates: false,
    price: String(terms?.costUsd ?? ''),
    seconds: String((terms?.timeoutMs ?? DEFAULT_TIMEOUT_MS) / 1000),
  };
}

export function termsFrom(form: FormData, draft: TermsDraft): Partial<Terms> {
  const { delegates, ...shared } = termsOf(draft);
  const conditions = textsOf(form, 'when');
  const attributes = textsOf(form, 'attribute');
  const bound = textsOf(form, 'argument').map(
    (name, index) => [name, attributes[index]?.trim() ?? ''] as const,
  );
  return {
    ...shared,
    dataDomains: textOf(form, 'dataDomains')
      .split(',')
      .map((domain) => domain.trim())
      .filter(Boolean),
    sideEffects: textOf(form, 'sideEffects'),
    reconciliation: textOf(form, 'reconciliation'),
    preconditions: textsOf(form, 'precondition').map((name, index) => ({
      name,
      when: conditions[index] ?? '',
    })),
    bindings: Object.fromEntries(bound.filter(([, attribute]) => attribute)),
    discoverable: form.has('discoverable'),
  };
}

function Preconditions({ initial }: { initial: Terms['preconditions'] }): ReactNode {
  const [rows, setRows] = useState(initial.map((row, key) => ({ ...row, key })));
  return (
    <Fieldset legend="Preconditions">
      <p className="text-xs text-muted">
        A call is refused unless each is true. A condition is CEL over args, requester and envelope.
      </p>
      {rows.map(({ key, name, when }, index) => (
        <div key={key} className="flex items-start gap-2">
          <div className="grid flex-1 gap-2 sm:grid-cols-2">
            <Input
              name="precondition"
              aria-label={`Precondition ${index + 1}, in words`}
              required
              maxLength={200}
              placeholder="At most 100 units"
              defaultValue={name}
            />
            <Input
              name="when"
              aria-label={`Precondition ${index + 1}, as a condition`}
              required
              className="font-mono"
              placeholder="args.quantity <= 100"
              defaultValue={when}
            />
          </div>
          <Button
            variant="ghost"
            icon={<X />}
            aria-label={`Remove precondition ${index + 1}`}
            onClick={() => setRows(rows.filter((row) => row.key !== key))}
          />
        </div>
      ))}
      <div>
        <Button
          size="sm"
          icon={<Plus />}
          onClick={() => setRows([...rows, { key: Date.now(), name: '', when: '' }])}
        >
          Add a precondition
        </Button>
      </div>
    </Fieldset>
  );
}

interface Props {
  tool: Tool;
  /** The definition that the terms are for. */
  definition: Tool['definition'];
  draft: TermsDraft;
  onChange: (draft: TermsDraft) => void;
}

export function ToolTermsFields({ tool: { terms, held }, definition, draft, onChange }: Props): ReactNode {
  const fields = fieldsOf(definition.inputSchema);
  const bindings = new Map(Object.entries(terms?.bindings ?? {}));
  return (
    <>
      <TermsFields forTool draft={draft} claims={(!terms && held?.claims) || {}} onChange={onChange} />
      <Field
        label="Data domains"
        optional
        hint="Separated by commas. A use case can keep its runs to some domains."
      >
        <Input name="dataDomains" defaultValue={terms?.dataDomains.join(', ')} />
      </Field>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Side effects" optional hint="What it changes. Reviewers see this.">
          <Textarea name="sideEffects" rows={3} maxLength={2000} defaultValue={terms?.sideEffects} />
        </Field>
        <Field
          label="Reconciliation procedure"
          optional={draft.tier === '1'}
          hint="How to find out whether a call took effect, and put it right. Above tier 1, nobody can be entitled without one."
        >
          <Textarea name="reconciliation" rows={3} maxLength={4000} defaultValue={terms?.reconciliation} />
        </Field>
      </div>
      <Preconditions initial={terms?.preconditions ?? []} />
      {fields.length > 0 && (
        <details open={bindings.size > 0}>
          <summary className="cursor-pointer font-medium">Bind arguments to the requester</summary>
          <p className="my-1 text-xs text-muted">
            Name an attribute, such as customerId, and the argument must be the requester’s own.
          </p>
          <div className="grid gap-2 sm:grid-cols-3">
            {fields.map(({ name, label }) => (
              <Field key={name} label={label}>
                <input type="hidden" name="argument" value={name} />
                <Input name="attribute" placeholder="Not bound" defaultValue={bindings.get(name)} />
              </Field>
            ))}
          </div>
        </details>
      )}
      <Checkbox
        name="discoverable"
        label="Planners may choose it"
        hint="For teams that are entitled. A workflow can name it either way."
        defaultChecked={terms?.discoverable ?? true}
      />
    </>
  );
}
