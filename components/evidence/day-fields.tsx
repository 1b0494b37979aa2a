import type { ReactNode } from 'react';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';

/** The day, in the browser's zone, on which an instant falls. */
const dayOf = (ms: number): string =>
  new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

interface Props {
  name: string;
  label: string;
  hint?: string;
  instant?: string | null;
  /** The day is included, so the instant is the midnight that ends it. */
  last?: boolean;
}

export function DayField({ name, label, hint, instant, last }: Props): ReactNode {
  return (
    <Field label={label} hint={hint} optional>
      <Input
        name={name}
        type="date"
        max="9998-12-31"
        defaultValue={instant ? dayOf(Date.parse(instant) - (last ? 1 : 0)) : ''}
      />
    </Field>
  );
}

export function instantOf(form: FormData, name: string, { last = false } = {}): string | undefined {
  const day = textOf(form, name);
  return day ? new Date(`${day}T${last ? 24 : '00'}:00`).toISOString() : undefined;
}

export function PeriodFields({ from, to }: { from?: string | null; to?: string | null }): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-4">
      <DayField name="from" label="Runs from" instant={from} />
      <DayField name="to" label="Up to and on" instant={to} last />
    </div>
  );
}

export const periodOf = (form: FormData): { from?: string; to?: string } => ({
  from: instantOf(form, 'from'),
  to: instantOf(form, 'to', { last: true }),
});
