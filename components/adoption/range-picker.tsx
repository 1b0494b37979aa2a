'use client';

import { useState, type ReactNode } from 'react';
import { Input, Select } from '@/components/ui/field';
import { setUrlParams } from '@/components/ui/use-url-state';
import { dayAt, useRange } from './range';

function presetsOf(now: Date): { label: string; from: string; to: string }[] {
  const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
  const to = dayAt(year, month, day);
  return [
    { label: 'Last 7 days', from: dayAt(year, month, day - 6), to },
    { label: 'Last 30 days', from: dayAt(year, month, day - 29), to },
    { label: 'Last 90 days', from: dayAt(year, month, day - 89), to },
    { label: 'This month', from: dayAt(year, month, 1), to },
    { label: 'Last month', from: dayAt(year, month - 1, 1), to: dayAt(year, month, 0) },
    { label: 'Last 12 months', from: dayAt(year, month - 11, 1), to },
  ];
}

const CUSTOM = 'Custom range';

function DayInput({ name, label, day }: { name: 'from' | 'to'; label: string; day: string }): ReactNode {
  // A date that is half typed stays here, and out of the address.
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <Input
      type="date"
      aria-label={label}
      className="max-md:flex-1"
      value={draft ?? day}
      onBlur={() => setDraft(null)}
      onChange={({ target: { value } }) => {
        setDraft(value);
        if (/^[2-8]\d{3}-/.test(value)) setUrlParams({ [name]: value });
      }}
    />
  );
}

/** `shown` is the range that the server answered for, which knows the defaults. */
export function RangePicker({ shown }: { shown?: { from: string; to: string } }): ReactNode {
  const asked = useRange();
  const [presets] = useState(() => presetsOf(new Date()));
  const [from, to] = [asked.from ?? shown?.from ?? '', asked.to ?? shown?.to ?? ''];
  const chosen = from
    ? (presets.find((preset) => preset.from === from && preset.to === to)?.label ?? CUSTOM)
    : 'Last 30 days';
  const labels = [...presets.map(({ label }) => label), ...(chosen === CUSTOM ? [CUSTOM] : [])];
  return (
    <div role="group" aria-label="Date range" className="flex flex-wrap items-center gap-2">
      <Select
        aria-label="Period"
        className="max-md:w-full"
        value={chosen}
        options={labels.map((label) => ({ value: label, label }))}
        onChange={(label) => {
          const preset = presets.find((other) => other.label === label);
          if (preset) setUrlParams({ from: preset.from, to: preset.to });
        }}
      />
      <DayInput name="from" label="First day" day={from} />
      <span className="text-muted">to</span>
      <DayInput name="to" label="Last day" day={to} />
    </div>
  );
}
