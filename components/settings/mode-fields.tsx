import type { ReactNode } from 'react';
import { viewerZone } from '@/components/adoption/range';
import { HoursFields, ZoneField } from '@/components/review-settings/hours-fields';
import { Repeated } from '@/components/review-settings/repeated';
import { Checkbox, Field, Fieldset, Input, Select } from '@/components/ui/field';
import { MODES, priorityModeSchema, type PriorityMode, type Schedule } from '@/server/domain/priority-mode';
import type { UseCase } from '@/server/domain/use-case';

export type Pace = Pick<UseCase, 'priorityMode' | 'schedule' | 'batchMinutes'>;

export const MODE_OPTIONS = priorityModeSchema.options.map((value) => ({ value, label: MODES[value].label }));

const NIGHTS: Schedule['windows'][number] = {
  mode: 'smart_cheap',
  from: '20:00',
  to: '06:00',
  days: [1, 2, 3, 4, 5, 6, 7],
};

function summaryOf(mode: PriorityMode): string {
  const { routes, maxAttempts, weights, deferrable } = MODES[mode];
  const agents =
    weights.thrift < 0
      ? 'the best agent that the budget allows'
      : weights.speed > 0
        ? 'cheap, quick agents'
        : 'cheaper agents, however slow';
  return `Prefers ${agents}. Plans with the “${routes[0]}” route. Up to ${maxAttempts} attempts a step. ${deferrable ? 'May wait behind other work, and for a batch.' : 'Never deferred.'}`;
}

/** Why the schedule cannot be saved, in the words of this form. */
export function scheduleProblem(schedule: Schedule | null): string | false {
  const windows = schedule?.windows ?? [];
  if (windows.some(({ days }) => days.length === 0)) return 'Each period needs a day.';
  return windows.some(({ from, to }) => from === to) && 'A period must not end when it begins.';
}

export function ModeFields({ pace, onChange }: { pace: Pace; onChange: (pace: Pace) => void }): ReactNode {
  const { priorityMode, schedule, batchMinutes } = pace;
  const set = (changes: Partial<Pace>): void => onChange({ ...pace, ...changes });
  const mayDefer = [priorityMode, ...(schedule?.windows ?? []).map(({ mode }) => mode)].some(
    (mode) => MODES[mode].deferrable,
  );
  return (
    <>
      <Fieldset legend="Priority mode">
        {MODE_OPTIONS.map(({ value, label }) => (
          <Checkbox
            key={value}
            type="radio"
            name="mode"
            label={label}
            hint={summaryOf(value)}
            checked={value === priorityMode}
            onChange={() => set({ priorityMode: value })}
          />
        ))}
      </Fieldset>
      <Fieldset legend="Other modes by time of day" className="gap-y-3">
        {schedule && (
          <ZoneField zone={schedule.zone} onChange={(zone) => set({ schedule: { ...schedule, zone } })} />
        )}
        <Repeated
          noun="period"
          max={20}
          rows={schedule?.windows ?? []}
          blank={NIGHTS}
          onChange={(windows) =>
            set({ schedule: windows.length > 0 ? { zone: schedule?.zone ?? viewerZone(), windows } : null })
          }
        >
          {(period, row) => (
            <HoursFields hours={period} onChange={row.set}>
              <Field label="Mode">
                <Select options={MODE_OPTIONS} value={period.mode} onChange={(mode) => row.set({ mode })} />
              </Field>
              {row.removeButton}
            </HoursFields>
          )}
        </Repeated>
      </Fieldset>
      {mayDefer && (
        <Field
          label="Minutes between batches"
          hint="In “Smart and cheap”, runs wait and start together. With 0 they start as they come."
        >
          <Input
            type="number"
            min={0}
            max={1440}
            required
            className="w-24"
            defaultValue={batchMinutes}
            onChange={({ target }) => set({ batchMinutes: Number(target.value) })}
          />
        </Field>
      )}
    </>
  );
}
