'use client';

import { RadioGroup } from 'radix-ui';
import type { ReactNode } from 'react';
import type { Option } from './field';

interface Props<T extends string> {
  label: string;
  options: readonly Option<T>[];
  value: T;
  onChange: (value: T) => void;
}

/** One of a few short choices, all in view. */
export function Segmented<T extends string>({ label, options, value, onChange }: Props<T>): ReactNode {
  return (
    <RadioGroup.Root
      aria-label={label}
      orientation="horizontal"
      value={value}
      onValueChange={(next) => onChange(next as T)}
      className="inline-flex w-fit rounded-md bg-hover p-0.5"
    >
      {options.map((option) => (
        <RadioGroup.Item
          key={option.value}
          value={option.value}
          className="h-6 rounded border border-transparent px-1.5 text-xs font-medium whitespace-nowrap text-muted hover:text-ink aria-checked:border-line-strong aria-checked:bg-raised aria-checked:text-ink md:px-2"
        >
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
