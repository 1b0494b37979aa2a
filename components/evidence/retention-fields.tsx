import type { ReactNode } from 'react';
import { Checkbox, Field, Fieldset, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import type { Retention } from '@/server/domain/evidence/retention';

export const CLASSES = [
  ['events', 'Events'],
  ['action', 'Actions and their reviews'],
  ['content', 'Other content'],
] as const;

export const RETIRING =
  'When its events have had their time, a run can no longer be read or exported. Its ids and figures stay in the sealed log.';

/** Part of the form for a use case. */
export function RetentionFields({ retention }: { retention: Retention }): ReactNode {
  return (
    <Fieldset legend="Evidence" className="gap-y-3">
      {CLASSES.map(([name, label]) => (
        <div key={name} className="grid grid-cols-[minmax(0,1fr)_7rem] items-end gap-4">
          <Field label={`${label}: purpose`}>
            <Input name={`${name}Purpose`} defaultValue={retention[name].purpose} maxLength={300} required />
          </Field>
          <Field label="Days kept">
            <Input
              name={`${name}Days`}
              aria-label={`${label}: days kept`}
              type="number"
              min={1}
              max={36_500}
              defaultValue={retention[name].days ?? ''}
              placeholder={name === 'events' ? 'Always' : undefined}
              required={name !== 'events'}
            />
          </Field>
        </div>
      ))}
      <p className="text-xs text-muted">{RETIRING}</p>
      <Checkbox
        name="digestsOnly"
        label="Keep digests only"
        hint="Drops content when a run ends. The answer waits up to a day for its requester, and goes a minute after they have it. Like a shorter period, it also applies to past runs."
        defaultChecked={retention.digestsOnly}
      />
    </Fieldset>
  );
}

export function retentionOf(form: FormData): Retention {
  const kept = (name: string): { purpose: string; days: number } => ({
    purpose: textOf(form, `${name}Purpose`),
    days: Number(textOf(form, `${name}Days`)),
  });
  return {
    events: { ...kept('events'), days: kept('events').days || null },
    action: kept('action'),
    content: kept('content'),
    digestsOnly: form.has('digestsOnly'),
  };
}
