import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { costText } from '@/components/adoption/figures';
import { FOLLOWING, useRange } from '@/components/adoption/range';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { countOf, formatCount, formatPercent } from '@/components/ui/format';
import { Loaded } from '@/components/ui/states';

function Figure({ label, value, note }: Record<'label' | 'value' | 'note', string>): ReactNode {
  return (
    <div className="grid min-w-0 content-start gap-0.5">
      <dt className="text-xs text-muted">{label}</dt>
      <dd className="text-lg font-semibold tabular-nums">{value}</dd>
      <dd className="text-xs text-muted max-sm:hidden">{note}</dd>
    </div>
  );
}

/** For the range in the address, or else the last 30 days. */
export function Savings(): ReactNode {
  const savings = useQuery(
    trpc.planCache.savings.queryOptions(useRange(), { ...FOLLOWING, placeholderData: keepPreviousData }),
  );
  return (
    <Loaded query={savings}>
      {({ plans, hits, planningUsd, savedUsd }) => (
        <dl className="grid max-w-4xl grid-cols-3 gap-4">
          <Figure
            label="Served from cache"
            value={plans > 0 ? formatPercent(hits / plans) : '–'}
            note={`${formatCount(hits)} of ${countOf(plans, 'request')} with no workflow`}
          />
          <Figure
            label="Planning saved"
            value={costText(savedUsd)}
            note={
              savedUsd + planningUsd > 0
                ? `${formatPercent(savedUsd / (savedUsd + planningUsd))} of what planning would have cost`
                : 'No model planned, and the built-in planner is free'
            }
          />
          <Figure
            label="Planning spent"
            value={costText(planningUsd)}
            note="On misses, and on checking a sample of hits"
          />
        </dl>
      )}
    </Loaded>
  );
}

export function SavingsCard(): ReactNode {
  const mayOpen = useCan('adoption.read');
  return (
    <Card
      title="Plan cache"
      description="A hit saves what its template had been costing to plan afresh."
      actions={
        mayOpen && (
          <ButtonLink size="sm" href="/plan-cache">
            Templates
          </ButtonLink>
        )
      }
    >
      <Savings />
    </Card>
  );
}
