import { CalendarDays } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Field, Input } from '@/components/ui/field';
import { formatTime } from '@/components/ui/format';
import { Popover, PopoverClose } from '@/components/ui/menu';
import { setUrlParams } from '@/components/ui/use-url-state';

const PRESETS: [string, number | null][] = [
  ['Last hour', 1],
  ['Last 24 hours', 24],
  ['Last 7 days', 7 * 24],
  ['Last 30 days', 30 * 24],
  ['Any time', null],
];

/** An instant as a `datetime-local` box wants it: the wall clock of the browser's zone. */
function toLocal(instant = ''): string {
  const date = new Date(instant);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function describePeriod(from?: string, to?: string): string {
  if (from && to) return `${formatTime(from)} to ${formatTime(to)}`;
  return from ? `Since ${formatTime(from)}` : to ? `Before ${formatTime(to)}` : 'Any time';
}

export function PeriodFilter({ from, to }: { from?: string; to?: string }): ReactNode {
  return (
    <Popover
      label="Period"
      className="grid w-64 gap-3 p-3"
      trigger={
        <Button icon={<CalendarDays className="text-muted" />} className="max-w-full font-normal">
          <span className="truncate">{describePeriod(from, to)}</span>
        </Button>
      }
    >
      <div className="-mx-1.5 -mt-1.5 grid">
        {PRESETS.map(([label, hours]) => (
          <PopoverClose
            key={label}
            className="h-8 rounded-md px-2 text-left hover:bg-hover"
            onClick={() =>
              setUrlParams({
                from: hours ? new Date(Date.now() - hours * 3_600_000).toISOString() : null,
                to: null,
              })
            }
          >
            {label}
          </PopoverClose>
        ))}
      </div>
      <Bound name="from" label="From" instant={from} />
      <Bound name="to" label="Until, not including" instant={to} />
    </Popover>
  );
}

function Bound({ name, label, instant }: { name: string; label: string; instant?: string }): ReactNode {
  return (
    <Field
      label={label}
      hint={name === 'to' && `Times are in ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`}
    >
      <Input
        type="datetime-local"
        max="9999-12-31T23:59"
        defaultValue={toLocal(instant)}
        onChange={({ target: { value } }) => setUrlParams({ [name]: value && new Date(value).toISOString() })}
      />
    </Field>
  );
}
