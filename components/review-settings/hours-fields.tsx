import type { ReactNode } from 'react';
import { Checkbox, Field, Fieldset, Input, Select } from '@/components/ui/field';

const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];

export function ZoneField({
  zone: chosen,
  onChange,
}: {
  zone: string;
  onChange: (zone: string) => void;
}): ReactNode {
  return (
    <Field label="Time zone">
      <Select
        className="max-w-xs"
        value={chosen}
        onChange={onChange}
        options={[...new Set([chosen, 'UTC', ...Intl.supportedValuesOf('timeZone')])]
          .sort()
          .map((zone) => ({ value: zone, label: zone.replaceAll('_', ' ') }))}
      />
    </Field>
  );
}

interface Hours {
  days: number[];
  from: string;
  to: string;
}

/** Some hours of some days of the week. `children` follow them in the row. */
export function HoursFields(props: {
  hours: Hours;
  onChange: (changes: Partial<Hours>) => void;
  children: ReactNode;
}): ReactNode {
  const {
    hours: { days, from, to },
    onChange,
    children,
  } = props;
  return (
    <div className="flex flex-wrap items-end gap-x-4 gap-y-3 rounded-lg border p-3">
      <div className="flex-auto">
        <Fieldset legend="Days" className="grid-cols-4 py-1 sm:flex">
          {DAYS.map((label, index) => (
            <Checkbox
              key={label}
              label={label}
              checked={days.includes(index + 1)}
              onChange={(on) =>
                onChange({
                  days: on ? [...days, index + 1].sort() : days.filter((day) => day !== index + 1),
                })
              }
            />
          ))}
        </Fieldset>
      </div>
      <div className="flex gap-4">
        <Field label="From">
          <Input
            type="time"
            required
            defaultValue={from}
            onChange={({ target }) => onChange({ from: target.value })}
          />
        </Field>
        <Field label="To">
          {/* A time box has no 24:00, so the end of the day is entered as midnight. */}
          <Input
            type="time"
            required
            defaultValue={to === '24:00' ? '00:00' : to}
            onChange={({ target }) => onChange({ to: target.value === '00:00' ? '24:00' : target.value })}
          />
        </Field>
      </div>
      {children}
    </div>
  );
}
