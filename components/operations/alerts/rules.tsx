import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { formatCount } from '@/components/ui/format';
import { Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { METRICS, WINDOWS, formatReading, type AlertRule } from '@/server/domain/alert-rule';
import { BOUNDARIES } from '@/server/domain/boundary';
import { RuleDialog } from './rule-dialog';

type Rule = Outputs['operations']['rules']['items'][number];

function conditionOf({ metric, threshold, windowMinutes, minCount }: AlertRule): string {
  const { unit, over } = METRICS[metric];
  const sample = over
    ? `, with at least ${formatCount(minCount)} ${over} in the last ${WINDOWS[windowMinutes]}`
    : '';
  return `${formatReading(threshold, unit)} or more${sample}`;
}

const titleOf = ({ metric, subjectName }: Rule): string =>
  `${METRICS[metric].label}${subjectName ? `: ${subjectName}` : ''}`;

export function Rules(): ReactNode {
  const rules = useQuery(trpc.operations.rules.queryOptions());
  const [editing, setEditing] = useState<Rule | 'new' | null>(null);
  const reset = useMutation(trpc.operations.resetRule.mutationOptions());
  return (
    <Card
      flush
      title="Rules"
      description="Each is judged for every agent, tool, route, use case or queue by itself."
      actions={
        <Button icon={<Plus />} onClick={() => setEditing('new')}>
          New exception
        </Button>
      }
    >
      <Loaded query={rules}>
        {({ items }) => (
          <Table
            label="Alert rules"
            rows={items}
            rowKey={({ metric, subjectId }) => `${metric} ${subjectId}`}
            columns={[
              { header: 'Rule', className: 'font-medium wrap-anywhere', cell: titleOf },
              {
                header: 'Raised at',
                cell: (rule) => (rule.enabled ? conditionOf(rule) : <Badge>Off</Badge>),
              },
              {
                header: 'Boundary',
                className: 'max-md:hidden',
                cell: ({ metric }) => BOUNDARIES[METRICS[metric].boundary][0],
              },
              {
                header: 'Actions',
                hideHeader: true,
                cell(rule) {
                  const { metric, subjectId, isDefault } = rule;
                  const undo = subjectId ? 'Remove' : 'Reset';
                  return (
                    <div className="flex justify-end gap-1 max-md:flex-col">
                      {!isDefault && (
                        <Button
                          size="sm"
                          variant="ghost"
                          aria-label={`${undo} ${titleOf(rule)}`}
                          onClick={() => reset.mutate({ metric, subjectId })}
                        >
                          {undo}
                        </Button>
                      )}
                      <Button size="sm" aria-label={`Edit ${titleOf(rule)}`} onClick={() => setEditing(rule)}>
                        Edit
                      </Button>
                    </div>
                  );
                },
              },
            ]}
          />
        )}
      </Loaded>
      {editing && (
        <RuleDialog
          {...(editing === 'new' ? { title: 'New exception' } : { title: titleOf(editing), rule: editing })}
          onClose={() => setEditing(null)}
        />
      )}
    </Card>
  );
}
