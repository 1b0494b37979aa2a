import type { ReactNode } from 'react';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { MAX_DEPTH, MAX_STEPS, type Limits } from '@/server/domain/envelope';

interface NumericLimit {
  name: { [Name in keyof Limits]: Limits[Name] extends number ? Name : never }[keyof Limits];
  label: string;
  hint?: string;
  range: { min: number; max?: number; step?: 'any' };
  /** How many of the stored, whole units make one of those that a person types. */
  scale?: number;
}

// prettier-ignore
const NUMERIC_LIMITS: NumericLimit[] = [
  { name: 'costLimitMicros', label: 'Budget per run ($)', range: { min: 0, max: 1e6, step: 'any' }, scale: 1e6 },
  { name: 'tokenLimit', label: 'Tokens per run', range: { min: 1 } },
  { name: 'stepLimit', label: 'Most steps', range: { min: 1, max: MAX_STEPS } },
  { name: 'deadlineMs', label: 'Deadline (seconds)', hint: 'Waiting for people does not count.', range: { min: 0.001, step: 'any' }, scale: 1000 },
  { name: 'depthLimit', label: 'Depth of child runs', hint: 'With 0, agents cannot start any.', range: { min: 0, max: MAX_DEPTH } },
  { name: 'minConfidence', label: 'Least confidence', hint: 'From 0 to 1. A less sure result goes to a person.', range: { min: 0, max: 1, step: 'any' } },
  { name: 'errorLimit', label: 'Failed calls that halt a run', hint: 'When they are most of its calls.', range: { min: 1 } },
];

const MAIN: NumericLimit['name'][] = ['costLimitMicros', 'deadlineMs'];

/** `main` picks the limits that every use case should think about, or else the rest. */
export function LimitFields({ limits, main = false }: { limits: Limits; main?: boolean }): ReactNode {
  return NUMERIC_LIMITS.filter(({ name }) => MAIN.includes(name) === main).map(
    ({ name, label, hint, range, scale = 1 }) => (
      <Field key={name} label={label} hint={hint}>
        <Input name={name} type="number" {...range} defaultValue={limits[name] / scale} required />
      </Field>
    ),
  );
}

export function limitsOf(form: FormData): Partial<Limits> {
  return Object.fromEntries(
    NUMERIC_LIMITS.map(({ name, scale }) => {
      const typed = Number(textOf(form, name));
      return [name, scale ? Math.round(typed * scale) : typed];
    }),
  );
}
