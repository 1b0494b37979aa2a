import type { Outputs } from '@/components/client/trpc';

export type Report = Outputs['budgets']['costs'];
export type Dimension = keyof Report['by'];
export type Line = Report['by'][Dimension][number];

/** How a cost is known. */
export const BASES = [
  { figure: 'meteredUsd', label: 'Metered', meaning: 'Model calls, measured by the gateway' },
  { figure: 'declaredUsd', label: 'Declared', meaning: 'Agents’ own prices and reports, unchecked' },
  {
    figure: 'estimatedUsd',
    label: 'Estimated',
    meaning: 'Calls with no known price, or that never reported back',
  },
] as const;
