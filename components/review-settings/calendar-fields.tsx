import { useRef, type ReactNode } from 'react';
import { viewerZone } from '@/components/adoption/range';
import { Checkbox } from '@/components/ui/field';
import { calendarSchema, type Calendar } from '@/server/domain/queue';
import { HoursFields, ZoneField } from './hours-fields';
import { ListField } from './inputs';
import { Repeated } from './repeated';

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
          <ZoneField zone={calendar.zone} onChange={(zone) => set({ zone })} />
          <Repeated
            noun="shift"
            max={21}
            rows={calendar.hours}
            blank={WEEKDAYS}
            onChange={(hours) => set({ hours })}
          >
            {(shift, row) => (
              <HoursFields hours={shift} onChange={row.set}>
                {row.removeButton}
              </HoursFields>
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
