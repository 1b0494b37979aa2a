import { useRef, type ReactNode } from 'react';
import { viewerZone } from '@/components/adoption/range';
import { Checkbox, Field, Fieldset, Input, Select } from '@/components/ui/field';
import { calendarSchema, type Calendar } from '@/server/domain/queue';
import { ListField } from './inputs';
import { Repeated } from './repeated';

const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const WEEKDAYS = { days: [1, 2, 3, 4, 5], from: '09:00', to: '17:00' };

/** Why the calendar cannot be saved, in the words of this form. */
export function calendarProblem(calendar: Calendar | null): string | false {
  if (!calendar) return false;
  if (calendar.hours.length === 0 || calendar.hours.some(({ days }) => days.length === 0))
    return 'Business hours need a shift, and each shift needs a day.';
  if (calendar.hours.some(({ from, to }) => from >= to))
    return 'A shift must end after it starts. Split a night shift at midnight.';
  const stray = calendar.holidays.find((day) => !calendarSchema.shape.holidays.safeParse([day]).success);
  return stray !== undefined && `The holiday “${stray}” is not a date written as YYYY-MM-DD.`;
}

export function CalendarFields({
  calendar,
  onChange,
}: {
  calendar: Calendar | null;
  onChange: (calendar: Calendar | null) => void;
}): ReactNode {
  // Unticking the box by mistake must not cost a year of holidays.
  const before = useRef(calendar);
  function toggle(on: boolean): void {
    if (!on) before.current = calendar;
    onChange(on ? (before.current ?? { zone: viewerZone(), hours: [WEEKDAYS], holidays: [] }) : null);
  }
  const set = (changes: Partial<Calendar>): void => onChange(calendar && { ...calendar, ...changes });
  return (
    <>
      <Checkbox
        label="Count business hours only"
        hint="Otherwise every hour of every day counts."
        checked={calendar !== null}
        onChange={toggle}
      />
      {calendar && (
        <>
          <Field label="Time zone">
            <Select
              className="max-w-xs"
              value={calendar.zone}
              onChange={(zone) => set({ zone })}
              options={[...new Set([calendar.zone, 'UTC', ...Intl.supportedValuesOf('timeZone')])]
                .sort()
                .map((zone) => ({ value: zone, label: zone.replaceAll('_', ' ') }))}
            />
          </Field>
          <Repeated
            noun="shift"
            max={21}
            rows={calendar.hours}
            blank={WEEKDAYS}
            onChange={(hours) => set({ hours })}
          >
            {({ days, from, to }, row) => (
              <div className="flex flex-wrap items-end gap-x-4 gap-y-3 rounded-lg border p-3">
                <div className="flex-auto">
                  <Fieldset legend="Days" className="grid-cols-4 py-1 sm:flex">
                    {DAYS.map((label, index) => (
                      <Checkbox
                        key={label}
                        label={label}
                        checked={days.includes(index + 1)}
                        onChange={(on) =>
                          row.set({
                            days: on ? [...days, index + 1].sort() : days.filter((day) => day !== index + 1),
                          })
                        }
                      />
                    ))}
                  </Fieldset>
                </div>
                <Field label="From">
                  <Input
                    type="time"
                    required
                    defaultValue={from}
                    onChange={({ target }) => row.set({ from: target.value })}
                  />
                </Field>
                <Field label="To">
                  {/* A time box has no 24:00, so the end of the day is entered as midnight. */}
                  <Input
                    type="time"
                    required
                    defaultValue={to === '24:00' ? '00:00' : to}
                    onChange={({ target }) =>
                      row.set({ to: target.value === '00:00' ? '24:00' : target.value })
                    }
                  />
                </Field>
                {row.removeButton}
              </div>
            )}
          </Repeated>
          <ListField
            label="Holidays"
            hint="Dates written as YYYY-MM-DD, with commas or line breaks between them."
            rows={3}
            value={calendar.holidays}
            onChange={(holidays) => set({ holidays })}
          />
        </>
      )}
    </>
  );
}
