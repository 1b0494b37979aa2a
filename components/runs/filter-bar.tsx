import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAgentOptions } from '@/components/client/use-agents';
import { useTeamOptions } from '@/components/client/use-teams';
import { useCan, useViewer } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Select, type Option } from '@/components/ui/field';
import { STATUSES } from '@/components/ui/status';
import { setUrlParams } from '@/components/ui/use-url-state';
import { labelOf } from '@/server/domain/fields';
import { runStatusSchema } from '@/server/domain/run-status';
import { PeriodFilter } from './period-filter';
import { FILTER_NAMES, type RunFilters } from './use-run-filters';

export function clearFilters(): void {
  setUrlParams(Object.fromEntries(FILTER_NAMES.map((name) => [name, null])));
}

const STATUS_OPTIONS = runStatusSchema.options.map((value) => ({ value, label: STATUSES[value].label }));

export function FilterBar({ filters, count }: { filters: RunFilters; count: string }): ReactNode {
  const viewer = useViewer();
  const seesAll = useCan('runs.read_all');
  const seesOthers = useCan('runs.read_team') || seesAll;
  const teams = useTeamOptions().filter(({ value }) => seesAll || viewer.teamIds.includes(value));
  const agents = useAgentOptions();
  // Other screens link here with these. They have no control of their own, but must never filter unseen.
  const linked = {
    reason: `Reason: ${labelOf(filters.reason ?? '').toLowerCase()}`,
    useCase: `Use case: ${filters.useCase}`,
    origin: `Origin: ${filters.origin}`,
    shape: 'One workflow',
  };
  return (
    <div role="search" aria-label="Filters" className="flex flex-wrap items-center gap-2">
      <Filter name="status" noun="status" options={STATUS_OPTIONS} filters={filters} />
      <Filter name="agentId" noun="agent" options={agents} filters={filters} />
      {(seesOthers || filters.teamId) && (
        <Filter name="teamId" noun="team" options={teams} filters={filters} />
      )}
      {(seesOthers || filters.principalId) && (
        <Filter
          name="principalId"
          noun="requester"
          options={[{ value: viewer.id, label: 'Me' }]}
          filters={filters}
        />
      )}
      <PeriodFilter from={filters.from} to={filters.to} />
      {Object.entries(linked)
        .filter(([name]) => name in filters)
        .map(([name, label]) => (
          <Button
            key={name}
            aria-label={`Remove the filter ${label}`}
            className="font-normal"
            onClick={() => setUrlParams({ [name]: null })}
          >
            {label}
            <X className="size-3.5 text-muted" />
          </Button>
        ))}
      {Object.keys(filters).length > 0 && (
        <Button variant="ghost" onClick={clearFilters}>
          Clear
        </Button>
      )}
      <span className="ml-auto text-muted">{count}</span>
    </div>
  );
}

function Filter(props: {
  name: keyof RunFilters;
  noun: string;
  options: Option[];
  filters: RunFilters;
}): ReactNode {
  const { name, noun, options, filters } = props;
  const value = filters[name] ?? '';
  const unlisted =
    value && !options.some((option) => option.value === value) ? [{ value, label: `One ${noun}` }] : [];
  return (
    <Select
      aria-label={labelOf(noun)}
      className="max-md:basis-[calc(50%-0.25rem)] md:w-40"
      value={value}
      options={[{ value: '', label: `Any ${noun}` }, ...unlisted, ...options]}
      onChange={(next) => setUrlParams({ [name]: next })}
    />
  );
}
