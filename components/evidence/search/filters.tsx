import { useQuery } from '@tanstack/react-query';
import { SlidersHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { PeriodFilter } from '@/components/runs/period-filter';
import { Button } from '@/components/ui/button';
import { Field, Input, Select, type Option } from '@/components/ui/field';
import { FilterChip } from '@/components/ui/filter-chip';
import { Form, textOf } from '@/components/ui/form';
import { Popover } from '@/components/ui/menu';
import { STATUSES } from '@/components/ui/status';
import { setUrlParams } from '@/components/ui/use-url-state';
import { runStatusSchema } from '@/server/domain/run-status';
import { clearFilter, type UrlFilter } from './use-filter';

const NOUNS = {
  teamId: 'Team',
  tier: 'Tier',
  status: 'Outcome',
  reviewerId: 'Reviewer',
  useCase: 'Use case',
  agentId: 'Agent',
  versionId: 'Agent version',
  capability: 'Skill or tool',
  source: 'Source',
  principalId: 'Requester',
  caseId: 'Case',
};
type Name = keyof typeof NOUNS;

const IN_VIEW: Name[] = ['teamId', 'tier', 'status', 'reviewerId'];
const BEHIND_MORE: Name[] = ['useCase', 'agentId', 'versionId', 'capability'];

const FIXED = {
  status: runStatusSchema.options.map((value) => ({ value, label: STATUSES[value].label })),
  tier: [
    { value: '3', label: 'Tier 3 actions' },
    { value: '2', label: 'Tier 2 at most' },
    { value: '1', label: 'Reads only' },
  ],
};

function useOptions(): Partial<Record<Name, Option[]>> {
  return { ...useQuery(trpc.evidence.choices.queryOptions()).data, ...FIXED };
}

export function Choice({
  name,
  filter,
  className,
}: {
  name: Name;
  filter: UrlFilter;
  className?: string;
}): ReactNode {
  const options = useOptions()[name] ?? [];
  const value = filter[name] ?? '';
  const noun = NOUNS[name].toLowerCase();
  const shown =
    !value || options.some((option) => option.value === value) ? options : [{ value, label: `One ${noun}` }];
  return (
    <Select
      aria-label={NOUNS[name]}
      className={className}
      value={value}
      options={[{ value: '', label: `Any ${noun}` }, ...shown]}
      onChange={(next) => setUrlParams({ [name]: next })}
    />
  );
}

export const BAR_CHOICE = 'max-md:basis-[calc(50%-0.25rem)] md:w-36';

export function Filters({ filter, count }: { filter: UrlFilter; count: string }): ReactNode {
  const options = useOptions();
  // Nothing may filter unseen, so whatever has no control in view shows as a chip.
  const chips = (Object.keys(NOUNS) as Name[]).filter((name) => filter[name] && !IN_VIEW.includes(name));
  const labelFor = (name: Name): string | undefined =>
    options[name]?.find(({ value }) => value === filter[name])?.label;
  return (
    <div role="search" aria-label="Filters" className="flex flex-wrap items-center gap-2">
      <PeriodFilter from={filter.from} to={filter.to} />
      <Popover
        label="More filters"
        className="grid w-72 gap-2 p-3"
        trigger={
          <Button
            icon={<SlidersHorizontal className="text-muted" />}
            className="font-normal max-md:h-9 md:order-1"
          >
            More
          </Button>
        }
      >
        {BEHIND_MORE.map((name) => (
          <Choice key={name} name={name} filter={filter} />
        ))}
        <Form onSubmit={(form) => setUrlParams({ source: textOf(form, 'source') })}>
          <Field label="Cited a source" hint="Its id, as the agent gave it. Press Enter.">
            <Input name="source" defaultValue={filter.source} maxLength={200} />
          </Field>
        </Form>
      </Popover>
      <div className="flex flex-wrap gap-2 max-md:w-full">
        {IN_VIEW.map((name) => (
          <Choice key={name} name={name} filter={filter} className={BAR_CHOICE} />
        ))}
      </div>
      <div className="flex min-w-0 flex-auto flex-wrap items-center gap-2 md:order-2">
        {chips.map((name) => (
          <FilterChip
            key={name}
            label={`${NOUNS[name]}: ${labelFor(name) ?? filter[name]}`}
            clears={[name]}
          />
        ))}
        {filter.sample && (
          <FilterChip label={`Sample of ${filter.sample}, seed ${filter.seed}`} clears={['sample', 'seed']} />
        )}
        {Object.keys(filter).length > 0 && (
          <Button variant="ghost" onClick={clearFilter}>
            Clear
          </Button>
        )}
        <span role="status" className="ml-auto whitespace-nowrap text-muted">
          {count}
        </span>
      </div>
    </div>
  );
}
