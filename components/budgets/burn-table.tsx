import { useQuery } from '@tanstack/react-query';
import { CircleAlert, TriangleAlert, Wallet } from 'lucide-react';
import type { ReactNode } from 'react';
import { costText } from '@/components/adoption/figures';
import { FOLLOWING } from '@/components/adoption/range';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { formatCount } from '@/components/ui/format';
import { Progress } from '@/components/ui/progress';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table, type Column } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { SCOPE_NAMES, budgetName, type Period } from '@/server/domain/budget';

export type Budget = Outputs['budgets']['list']['items'][number];

export const PERIODS: Record<Period, string> = {
  month: 'Each month',
  day: 'Each day',
  minute: 'Each minute (rate limit)',
};

function Used(budget: Budget): ReactNode {
  const { limitUsd, limitTokens, limitCalls, spentUsd, heldUsd, tokens, calls, share, state } = budget;
  const parts = [
    limitUsd !== null && `${costText(spentUsd)} of ${costText(limitUsd)}`,
    limitTokens !== null && `${formatCount(tokens)} of ${formatCount(limitTokens)} tokens`,
    limitCalls !== null && `${formatCount(calls)} of ${formatCount(limitCalls)} calls`,
    heldUsd > 0 && `${costText(heldUsd)} reserved`,
  ];
  return (
    <div className="grid gap-1.5">
      <p className="flex flex-wrap items-center justify-between gap-x-2">
        {parts.filter(Boolean).join(' · ')}
        {state === 'warning' && (
          <Badge tone="warn" icon={<TriangleAlert />}>
            Near its limit
          </Badge>
        )}
        {state === 'refusing' && (
          <Badge tone="danger" icon={<CircleAlert />}>
            {share >= 1 ? 'Spent' : 'Has refused calls'}
          </Badge>
        )}
      </p>
      <Progress label={`Used of the ${budgetName(budget)}`} value={share} />
      <p className="text-xs text-muted">
        {budget.runsOutAt && (
          <span className="font-medium text-warn">
            At this pace it runs out <Time relative at={budget.runsOutAt} />.{' '}
          </span>
        )}
        Resets <Time at={budget.resetsAt} />
      </p>
    </div>
  );
}

/** Each budget against what its period has used, the fullest first. */
export function BurnTable({
  empty,
  actions,
}: {
  empty: ReactNode;
  actions?: Column<Budget>['cell'];
}): ReactNode {
  const budgets = useQuery(trpc.budgets.list.queryOptions(undefined, FOLLOWING));
  return (
    <Loaded query={budgets}>
      {({ items }) => (
        <Table
          label="Budgets"
          // Rows with buttons must not move under the pointer.
          rows={actions ? items : items.toSorted((a, b) => b.share - a.share)}
          rowKey={({ id }) => id}
          empty={
            <EmptyState icon={<Wallet />} title="No shared budgets">
              {empty}
            </EmptyState>
          }
          columns={[
            {
              header: 'Budget',
              cell: ({ targetName, scope, period }) => (
                <>
                  <p className="font-medium wrap-anywhere">{targetName}</p>
                  <p className="text-xs text-muted first-letter:uppercase">
                    {SCOPE_NAMES[scope]}, {PERIODS[period].toLowerCase()}
                  </p>
                </>
              ),
            },
            { header: 'Used', className: 'w-1/2', cell: (budget) => <Used {...budget} /> },
            ...(actions ? [{ header: 'Actions', hideHeader: true, cell: actions }] : []),
          ]}
        />
      )}
    </Loaded>
  );
}
