'use client';

import { clsx } from 'clsx';
import { ChevronDown } from 'lucide-react';
import { Switch as RadixSwitch } from 'radix-ui';
import { createContext, use, useId, type ComponentProps, type ReactNode } from 'react';

const FieldContext = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: true }>({});

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string | null;
  optional?: boolean;
  className?: string;
  /** One Input, Textarea or Select, which is tied to the label, hint and error. */
  children: ReactNode;
}

export function Field({ label, hint, error, optional, className, children }: FieldProps): ReactNode {
  const id = useId();
  const note = error || hint;
  return (
    <div className={clsx('grid min-w-0 content-start gap-1.5', className)}>
      <div className="flex items-baseline justify-between gap-2">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-xs text-muted">Optional</span>}
      </div>
      <FieldContext
        value={{
          id,
          'aria-describedby': note ? `${id}-note` : undefined,
          'aria-invalid': error ? true : undefined,
        }}
      >
        {children}
      </FieldContext>
      {note && (
        <p id={`${id}-note`} className={clsx('text-xs', error ? 'text-danger' : 'text-muted')}>
          {note}
        </p>
      )}
    </div>
  );
}

// Phones zoom in on a focused control whose text is under 16px.
const CONTROL =
  'min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-ink shadow-card hover:border-control focus-visible:-outline-offset-1 disabled:bg-subtle disabled:text-muted aria-invalid:border-danger max-md:text-[16px]';

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return <input {...use(FieldContext)} {...props} className={clsx(CONTROL, 'h-8 max-md:h-9', className)} />;
}

export function FileInput(props: Omit<ComponentProps<'input'>, 'type' | 'className'>): ReactNode {
  return (
    <Input
      {...props}
      type="file"
      className="cursor-pointer content-center file:mr-3 file:font-medium file:text-accent"
    />
  );
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea rows={3} {...use(FieldContext)} {...props} className={clsx(CONTROL, 'py-1.5', className)} />
  );
}

export interface Option<T extends string = string> {
  value: T;
  label: string;
}

interface SelectProps<T extends string> extends Omit<ComponentProps<'select'>, 'onChange' | 'value'> {
  options: readonly Option<T>[];
  value?: T;
  onChange?: (value: T) => void;
}

/** The browser's own list, which is the best one on a phone and for a screen reader. */
export function Select<T extends string>({
  options,
  onChange,
  className,
  ...props
}: SelectProps<T>): ReactNode {
  return (
    <span className={clsx('relative inline-grid min-w-0', className)}>
      <select
        {...use(FieldContext)}
        {...props}
        onChange={(event) => onChange?.(event.target.value as T)}
        className={clsx(CONTROL, 'h-8 w-full appearance-none truncate pr-7 max-md:h-9')}
      >
        {options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2 size-3.5 -translate-y-1/2 text-muted" />
    </span>
  );
}

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'onChange' | 'type'> {
  label: ReactNode;
  hint?: ReactNode;
  type?: 'checkbox' | 'radio';
  onChange?: (checked: boolean) => void;
}

export function Checkbox({ label, hint, onChange, className, ...props }: CheckboxProps): ReactNode {
  return (
    <label className={clsx('flex min-h-6 cursor-pointer items-start gap-2 py-0.5', className)}>
      <input
        type="checkbox"
        {...props}
        onChange={(event) => onChange?.(event.target.checked)}
        className="mt-0.5 size-4 shrink-0 accent-accent-solid"
      />
      <span className="min-w-0">
        {label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}

/** A labelled group, such as of checkboxes. */
export function Fieldset(props: { legend: string; className?: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">{props.legend}</legend>
      <div className={clsx('grid gap-x-4 gap-y-1', props.className)}>{props.children}</div>
    </fieldset>
  );
}

/** For a setting that takes effect at once. */
export function Switch(props: {
  label: string;
  checked: boolean;
  onChange: (on: boolean) => void;
}): ReactNode {
  return (
    <label className="inline-flex min-h-6 cursor-pointer items-center gap-2">
      <RadixSwitch.Root
        checked={props.checked}
        onCheckedChange={props.onChange}
        className="h-4.5 w-8 shrink-0 rounded-full bg-control p-0.5 data-[state=checked]:bg-accent-solid"
      >
        <RadixSwitch.Thumb className="block size-3.5 rounded-full bg-on-solid transition-transform data-[state=checked]:translate-x-3.5" />
      </RadixSwitch.Root>
      {props.label}
    </label>
  );
}
