import type { ReactNode } from 'react';
import { Checkbox, Field, Fieldset, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import type { Retention } from '@/server/domain/evidence/retention';

export const CLASSES = [
  ['events', 'Events'],
  ['action', 'Actions and their reviews'],
  ['content', 'Other content'],
] as const;

/** Part of the form for a use case. */
export function RetentionFields({ retention }: { retention: Retention }): ReactNode {
  return (
    <Fieldset legend="Evidence" className="gap-y-3">
      {CLASSES.map(([name, label]) => (
        <div key={name} className="grid grid-cols-[minmax(0,1fr)_7rem] items-end gap-4">
          <Field label={`${label}: purpose`}>
            <Input name={`${name}Purpose`} defaultValue={retention[name].purpose} maxLength={300} required />
          </Field>
          {name === 'events' ? (
            <p className="pb-1.5 text-muted">Always kept</p>
          ) : (
            <Field label="Days kept">
              <Input
                name={`${name}Days`}
                aria-label={`${label}: days kept`}
                type="number"
                min={1}
                max={36_500}
                defaultValue={retention[name].days}
                required
              />
            </Field>
          )}
        </div>
      ))}
      <Checkbox
        name="digestsOnly"
        label="Keep digests only"
        hint="Drops all content a minute after a run ends. Like a shorter period, it also applies to past runs."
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
    events: { purpose: textOf(form, 'eventsPurpose') },
    action: kept('action'),
    content: kept('content'),
    digestsOnly: form.has('digestsOnly'),
  };
}
