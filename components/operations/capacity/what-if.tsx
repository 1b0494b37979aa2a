import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Field, Input, Select } from '@/components/ui/field';
import { useUrlState } from '@/components/ui/use-url-state';
import { useSubjects } from '../use-subjects';

export interface WhatIf {
  useCase: string | undefined;
  volume: number;
  referralRate: number | undefined;
  onTime: number;
}

const NUMBERS = {
  volume: { label: 'Volume', hint: 'Times what was measured', min: 0, max: 10_000, placeholder: '1' },
  referred: {
    label: 'Referral rate',
    hint: 'Items for a person in 100 runs',
    min: 0,
    max: 1000,
    placeholder: 'As measured',
  },
  onTime: { label: 'Decided on time', hint: 'The goal, in percent', min: 50, max: 99.9, placeholder: '95' },
};
type Name = keyof typeof NUMBERS;

/** Undefined while it is empty or out of range. */
function useNumber(name: Name): number | undefined {
  const [text] = useUrlState(name);
  const value = text.trim() === '' ? NaN : Number(text);
  return value >= NUMBERS[name].min && value <= NUMBERS[name].max ? value : undefined;
}

const shareOf = (percent: number): number => Number((percent / 100).toPrecision(10));

export function useWhatIf(): WhatIf {
  const referred = useNumber('referred');
  return {
    useCase: useUrlState('useCase')[0] || undefined,
    volume: useNumber('volume') ?? 1,
    referralRate: referred === undefined ? undefined : shareOf(referred),
    onTime: shareOf(useNumber('onTime') ?? 95),
  };
}

function NumberField({ name }: { name: Name }): ReactNode {
  const { label, hint, ...bounds } = NUMBERS[name];
  const [text, setText] = useUrlState(name);
  const wrong = useNumber(name) === undefined && text !== '';
  return (
    <Field
      label={label}
      hint={hint}
      error={wrong ? `From ${bounds.min} to ${bounds.max.toLocaleString('en-US')}` : null}
    >
      <Input
        type="number"
        step="any"
        defaultValue={text}
        onChange={({ target }) => setText(target.value)}
        {...bounds}
      />
    </Field>
  );
}

export function WhatIfFields(): ReactNode {
  const [useCase, setUseCase] = useUrlState('useCase');
  return (
    <Card title="What if">
      <div className="grid grid-cols-2 gap-4 lg:grid-cols-4">
        <Field label="Use case" hint="The others stay as measured">
          <Select value={useCase} options={useSubjects('use_case', 'All of them')} onChange={setUseCase} />
        </Field>
        <NumberField name="volume" />
        <NumberField name="referred" />
        <NumberField name="onTime" />
      </div>
    </Card>
  );
}
