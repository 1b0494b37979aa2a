import type { ReactNode } from 'react';
import { Select } from '@/components/ui/field';
import { useUrlChoice } from '@/components/ui/use-url-state';
import type { Series } from '@/server/insights/figures';

export const MEASURES = { calls: 'Calls', workflows: 'Workflows', teams: 'Teams' };

export const useMeasure = (): [keyof Series, (measure: keyof Series) => void] =>
  useUrlChoice('measure', ['calls', 'workflows', 'teams']);

export function MeasurePicker(): ReactNode {
  const [measure, setMeasure] = useMeasure();
  return (
    <Select
      aria-label="Measure"
      className="print:hidden"
      value={measure}
      onChange={setMeasure}
      options={(['calls', 'workflows', 'teams'] as const).map((value) => ({ value, label: MEASURES[value] }))}
    />
  );
}
