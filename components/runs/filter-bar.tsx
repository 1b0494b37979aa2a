import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { ListFilter, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useAgentOptions } from '@/components/client/use-agents';
import { useTeamOptions } from '@/components/client/use-teams';
import { useCan, useViewer } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Select, type Option } from '@/components/ui/field';
import { STATUSES } from '@/components/ui/status';
import { setUrlParams } from '@/components/ui/use-url-state';
import { labelOf } from '@/server/domain/fields';
import { endStateOf, reasonSchema, runStatusSchema } from '@/server/domain/run-status';
import { CostFilter } from './cost-filter';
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
  const useCases =
    useQuery(trpc.policy.useCaseNames.queryOptions()).data?.items.map(({ key, name }) => ({
      value: key,
      label: name,
    })) ?? [];
  const reasons = reasonSchema.options
    .filter((reason) => !filters.status || endStateOf(reason) === filters.status || reason === filters.reason)
    .map((value) => ({ value, label: labelOf(value) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  const [unfolded, setUnfolded] = useState(false);
  const inUse = Object.keys(filters).length;
  // Other screens link here with these. They have no control of their own, but must never filter unseen.
  const linked = {
    caseId: 'One case',
    origin: `Origin: ${filters.origin}`,
    shape: 'One workflow',
  };
  return (
    <div role="search" aria-label="Filters" className="flex flex-wrap items-center gap-2">
      <Button
        icon={<ListFilter />}
        aria-expanded={unfolded}
        className="md:hidden"
        onClick={() => setUnfolded(!unfolded)}
      >
        Filters{inUse > 0 && ` (${inUse})`}
      </Button>
      <div
        className={clsx(
          'flex flex-wrap gap-2 max-md:order-last max-md:w-full md:contents',
          !unfolded && 'max-md:hidden',
        )}
      >
        <Filter name="status" noun="status" options={STATUS_OPTIONS} filters={filters} />
        {reasons.length > 0 && <Filter name="reason" noun="reason" options={reasons} filters={filters} />}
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
        {(useCases.length > 1 || filters.useCase) && (
          <Filter name="useCase" noun="use case" options={useCases} filters={filters} />
        )}
        <CostFilter filters={filters} />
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
      </div>
      {inUse > 0 && (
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
      className="max-md:basis-[calc(50%-0.25rem)] md:w-34"
      value={value}
      options={[{ value: '', label: `Any ${noun}` }, ...unlisted, ...options]}
      onChange={(next) => setUrlParams({ [name]: next })}
    />
  );
}
