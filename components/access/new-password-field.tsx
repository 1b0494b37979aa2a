import type { ReactNode } from 'react';
import { Field, Input } from '@/components/ui/field';

export function NewPasswordField({ label }: { label: string }): ReactNode {
  return (
    <Field label={label} hint="At least 10 characters.">
      <Input
        name="password"
        type="password"
        autoComplete="new-password"
        minLength={10}
        maxLength={200}
        required
      />
    </Field>
  );
}
