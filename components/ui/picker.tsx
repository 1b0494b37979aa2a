import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Select, type Option } from './field';

interface Props {
  options: readonly Option[];
  values: string[];
  onChange: (values: string[]) => void;
  placeholder: string;
  /** What to call a value that is not among the options. */
  unknownLabel?: string;
  disabled?: boolean;
}

/** Several of a list that may be long. It goes in a `Field`. */
export function Picker({ options, values, onChange, placeholder, unknownLabel, disabled }: Props): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      {values.map((value) => {
        const label = options.find((option) => option.value === value)?.label ?? unknownLabel ?? value;
        return (
          <span key={value} className="inline-flex h-8 max-w-full items-center rounded-md bg-hover px-1">
            <span className="truncate px-1.5">{label}</span>
            {!disabled && (
              <button
                type="button"
                aria-label={`Remove ${label}`}
                className="grid size-6 shrink-0 place-items-center rounded text-muted hover:text-ink"
                onClick={() => onChange(values.filter((other) => other !== value))}
              >
                <X className="size-3.5" />
              </button>
            )}
          </span>
        );
      })}
      <Select
        value=""
        disabled={disabled}
        className="w-44"
        options={[
          { value: '', label: placeholder },
          ...options.filter(({ value }) => !values.includes(value)),
        ]}
        onChange={(value) => value && onChange([...values, value])}
      />
    </div>
  );
}
