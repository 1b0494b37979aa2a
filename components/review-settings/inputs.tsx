import { useState, type ComponentProps, type ReactNode } from 'react';
import { Field, Input, Select, Textarea } from '@/components/ui/field';

// These keep the text as typed and report what it means, so give their form a new `key` to replace its values.

interface Labelled<T> {
  label: string;
  hint?: ReactNode;
  value: T;
  onChange: (value: T) => void;
}

/** A share from 0 to 1, typed as a percentage. */
export function PercentField({
  label,
  hint,
  value,
  onChange,
  min = 0,
  max = 1,
}: Labelled<number> & { min?: number; max?: number }): ReactNode {
  const percentOf = (share: number): number => Number((share * 100).toPrecision(12));
  return (
    <Field label={label} hint={hint}>
      <div className="flex items-center gap-2">
        <Input
          type="number"
          required
          step="any"
          min={percentOf(min)}
          max={percentOf(max)}
          className="w-20"
          defaultValue={percentOf(value)}
          onChange={({ target }) => onChange(Number((Number(target.value) / 100).toPrecision(12)))}
        />
        <span className="text-muted">%</span>
      </div>
    </Field>
  );
}

// There are no days: under business hours, a day is not 24 hours.
const UNITS = [
  { value: '1', label: 'minutes' },
  { value: '60', label: 'hours' },
];

export function MinutesField({
  label,
  hint,
  value,
  onChange,
  min = 1,
}: Labelled<number> & { min?: number }): ReactNode {
  const [unit, setUnit] = useState(value > 0 && value % 60 === 0 ? 60 : 1);
  const [amount, setAmount] = useState(String(value / unit));
  function change(nextAmount: string, nextUnit: number): void {
    setAmount(nextAmount);
    setUnit(nextUnit);
    onChange(Math.round(Number(nextAmount) * nextUnit));
  }
  return (
    <Field label={label} hint={hint}>
      <div className="flex gap-1.5">
        <Input
          type="number"
          required
          step="any"
          min={min / unit}
          className="w-18"
          value={amount}
          onChange={({ target }) => change(target.value, unit)}
        />
        <Select
          id={undefined}
          aria-label={`${label}: unit`}
          options={UNITS}
          value={String(unit)}
          onChange={(next) => change(amount, Number(next))}
        />
      </div>
    </Field>
  );
}

function splitList(text: string): string[] {
  return [...new Set(text.split(/[,;\n]/).flatMap((part) => part.trim() || []))];
}

/** Words or dates, with commas or line breaks between them. */
export function ListField({
  label,
  hint,
  value,
  onChange,
  ...box
}: Labelled<string[]> & Pick<ComponentProps<'textarea'>, 'rows' | 'placeholder' | 'className'>): ReactNode {
  const Box = box.rows ? Textarea : Input;
  return (
    <Field label={label} hint={hint} className={box.className} optional>
      <Box
        placeholder={box.placeholder}
        defaultValue={value.join(', ')}
        onChange={({ target }) => onChange(splitList(target.value))}
      />
    </Field>
  );
}
