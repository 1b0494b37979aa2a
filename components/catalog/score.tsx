import type { ReactNode } from 'react';
import { countOf } from '@/components/ui/format';

/** A reputation never stands without the number of calls that it rests on. */
export function Score({ score, samples }: { score: number; samples: number }): ReactNode {
  return (
    <span className="whitespace-nowrap">
      <span className="font-medium">{samples === 0 ? 'Neutral' : score.toFixed(2)}</span>{' '}
      <span className="text-xs text-muted">{samples === 0 ? 'no calls' : countOf(samples, 'call')}</span>
    </span>
  );
}
