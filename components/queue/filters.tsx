import { ListFilter } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Field, Select } from '@/components/ui/field';
import { formatCount } from '@/components/ui/format';
import { Popover } from '@/components/ui/menu';
import { optionsOf } from '@/components/ui/options';
import { setUrlParams } from '@/components/ui/use-url-state';
import { PRIORITIES, REVIEW_KINDS } from '@/server/domain/review';
import { VIEWS, useFilter } from './use-filter';

export const clearFilters = (): void => setUrlParams({ queue: null, kind: null, priority: null });

export function Filters({ queues }: Pick<Outputs['reviews']['summary'], 'queues'>): ReactNode {
  const { view, filter } = useFilter();
  const { queueKey = '', kind = '', priority = '' } = filter;
  const active = [queueKey, kind, priority].filter(Boolean).length;
  const queueOptions = queues.map(({ key, name, open }) => ({
    value: key,
    label: `${name} (${formatCount(open)})`,
  }));
  // The summary leaves out an empty queue, which may be the one that is chosen.
  if (queueKey && !queues.some(({ key }) => key === queueKey))
    queueOptions.push({ value: queueKey, label: `${queueKey} (0)` });
  const choices = [
    { param: 'queue', label: 'Queue', value: queueKey, options: queueOptions },
    { param: 'kind', label: 'Kind', value: kind, options: optionsOf(REVIEW_KINDS) },
    { param: 'priority', label: 'Priority', value: priority, options: optionsOf(PRIORITIES) },
  ];
  return (
    <div className="flex shrink-0 items-center gap-2 border-b px-4 py-2 md:pl-6">
      <Select
        aria-label="Show"
        className="flex-1"
        value={view}
        options={optionsOf(VIEWS)}
        onChange={(next) => setUrlParams({ view: next === 'workable' ? null : next })}
      />
      <Popover
        label="Filters"
        className="grid w-64 gap-3 p-3"
        trigger={
          <Button icon={<ListFilter />} className="max-md:h-9">
            {active > 0 ? `Filters · ${active}` : 'Filter'}
          </Button>
        }
      >
        {choices.map(({ param, label, value, options }) => (
          <Field key={param} label={label}>
            <Select
              value={value}
              options={[{ value: '', label: 'Any' }, ...options]}
              onChange={(next) => setUrlParams({ [param]: next })}
            />
          </Field>
        ))}
        {active > 0 && <Button onClick={clearFilters}>Clear filters</Button>}
      </Popover>
    </div>
  );
}
