import { CircleDollarSign } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Field, Input } from '@/components/ui/field';
import { Popover } from '@/components/ui/menu';
import { setUrlParams } from '@/components/ui/use-url-state';
import type { RunFilters } from './use-run-filters';

const BOUNDS = [
  ['minUsd', 'At least ($)'],
  ['maxUsd', 'At most ($)'],
] as const;

function describeCost({ minUsd, maxUsd }: RunFilters): string {
  if (minUsd && maxUsd) return `$${minUsd} to $${maxUsd}`;
  return minUsd ? `At least $${minUsd}` : maxUsd ? `At most $${maxUsd}` : 'Any cost';
}

export function CostFilter({ filters }: { filters: RunFilters }): ReactNode {
  return (
    <Popover
      label="Cost"
      className="grid w-64 grid-cols-2 gap-3 p-3"
      trigger={
        <Button icon={<CircleDollarSign className="text-muted" />} className="font-normal">
          {describeCost(filters)}
        </Button>
      }
    >
      {BOUNDS.map(([name, label]) => (
        <Field key={name} label={label}>
          <Input
            type="number"
            min={0}
            step="any"
            defaultValue={filters[name]}
            onChange={({ target }) => setUrlParams({ [name]: target.value })}
          />
        </Field>
      ))}
    </Popover>
  );
}
