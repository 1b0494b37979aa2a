import type { ReactNode } from 'react';
import { Field, Input } from '@/components/ui/field';

export function NewPasswordField({ label, optional }: { label: string; optional?: boolean }): ReactNode {
  return (
    <Field label={label} hint="At least 10 characters." optional={optional}>
      <Input
        name="password"
        type="password"
        autoComplete="new-password"
        minLength={10}
        maxLength={200}
        required={!optional}
      />
    </Field>
  );
}
