import type { ReactNode } from 'react';
import { Money } from '@/components/ui/money';
import type { Run } from './types';

export function Budget({ run: { budgetUsd, raisedFromUsd } }: { run: Run }): ReactNode {
  return (
    <>
      <Money usd={budgetUsd} />
      {raisedFromUsd !== null && (
        <>
          , which a reviewer raised from <Money usd={raisedFromUsd} />
        </>
      )}
    </>
  );
}

export function Spent({ run }: { run: Run }): ReactNode {
  return (
    <>
      <Money usd={run.spentUsd} /> of <Budget run={run} />
    </>
  );
}
