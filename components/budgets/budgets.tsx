'use client';

import { useMutation } from '@tanstack/react-query';
import { Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Link } from '@/components/ui/link';
import { budgetName } from '@/server/domain/budget';
import { BudgetDialog } from './budget-dialog';
import { BurnTable, type Budget } from './burn-table';

function Actions({ budget }: { budget: Budget }): ReactNode {
  const [open, setOpen] = useState<'edit' | 'remove' | false>(false);
  const remove = useMutation(trpc.budgets.remove.mutationOptions({ meta: { inlineError: true } }));
  const name = budgetName(budget);
  return (
    <div className="flex flex-wrap justify-end gap-1.5">
      <Button size="sm" aria-label={`Edit the ${name}`} onClick={() => setOpen('edit')}>
        Edit
      </Button>
      <Button
        size="sm"
        variant="ghost"
        icon={<Trash2 />}
        aria-label={`Remove the ${name}`}
        onClick={() => setOpen('remove')}
      />
      {open === 'edit' && <BudgetDialog budget={budget} onClose={() => setOpen(false)} />}
      {open === 'remove' && (
        <FormDialog
          danger
          title={`Remove the ${name}?`}
          description="It stops limiting calls at once."
          submitLabel="Remove budget"
          mutation={remove}
          onClose={() => setOpen(false)}
          onSubmit={() => remove.mutate({ id: budget.id })}
        />
      )}
    </div>
  );
}

export function Budgets(): ReactNode {
  const [adding, setAdding] = useState(false);
  return (
    <Card
      flush
      title="Budgets and rate limits"
      description={
        <>
          A call must fit every budget that covers it. The limit of a single run is part of its{' '}
          <Link className="link underline" href="/settings/use-cases">
            use case
          </Link>
          .
        </>
      }
      actions={
        <Button variant="primary" icon={<Plus />} onClick={() => setAdding(true)}>
          New budget
        </Button>
      }
    >
      <BurnTable
        empty="Add one to cap what a team, a use case or an agent can spend."
        actions={(budget) => <Actions budget={budget} />}
      />
      {adding && <BudgetDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}
