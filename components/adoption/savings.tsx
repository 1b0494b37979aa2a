'use client';

import { useMutation } from '@tanstack/react-query';
import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { countOf } from '@/components/ui/format';
import { formatUsd } from '@/server/domain/money';
import type { Adoption } from '@/server/insights/adoption-schema';
import type { Assumption } from '@/server/insights/savings';
import { estimateText } from './figures';

function AssumptionDialog({
  assumption,
  onClose,
}: {
  assumption: Assumption;
  onClose: () => void;
}): ReactNode {
  const save = useMutation(
    trpc.insights.saveAssumption.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title="Savings assumption"
      description="It applies to every team and every period."
      submitLabel="Save"
      mutation={save}
      onClose={onClose}
      onSubmit={(form) =>
        save.mutate({
          monthlyCostUsd: Number(textOf(form, 'cost')),
          minCallsPerMonth: Number(textOf(form, 'calls')),
        })
      }
    >
      <Field
        label="Monthly cost of an agent (USD)"
        hint="What a team would spend to build and keep one of its own, spread over its life."
      >
        <Input
          name="cost"
          type="number"
          required
          min={0}
          max={1_000_000}
          step="any"
          defaultValue={assumption.monthlyCostUsd}
        />
      </Field>
      <Field
        label="Fewest successful calls a month"
        hint="A team that needs an agent less often would not have built one."
      >
        <Input
          name="calls"
          type="number"
          required
          min={1}
          max={1_000_000}
          defaultValue={assumption.minCallsPerMonth}
        />
      </Field>
    </FormDialog>
  );
}

export function Savings({ savings: { assumption, usd, reuses, days } }: Adoption): ReactNode {
  const [editing, setEditing] = useState(false);
  const mayEdit = useCan('adoption.configure');
  return (
    <Card
      title="Estimated savings from reuse"
      actions={
        <Button
          size="sm"
          variant="ghost"
          icon={<Pencil />}
          className="print:hidden"
          disabledReason={!mayEdit && 'A team lead or an admin can change it.'}
          onClick={() => setEditing(true)}
        >
          Edit assumption
        </Button>
      }
    >
      <div className="flex flex-wrap items-center gap-x-6 gap-y-1">
        <p className="text-xl font-semibold tracking-tight">{estimateText(usd)}</p>
        <p className="min-w-0 flex-1 basis-72 text-muted">
          {countOf(reuses, 'case')} of a team relying on another team’s agent, over {countOf(days, 'day')}.
          This assumes that a team with {countOf(assumption.minCallsPerMonth, 'successful call')} a month or
          more would otherwise spend {formatUsd(assumption.monthlyCostUsd)} a month on an agent of its own.
        </p>
      </div>
      {editing && <AssumptionDialog assumption={assumption} onClose={() => setEditing(false)} />}
    </Card>
  );
}
