import type { ReactNode } from 'react';
import { CsvDownload } from '@/components/ui/csv-download';
import type { Dimension, Report } from './report';

export function CsvLink({
  range: { from, to, zone },
  by,
  of,
}: {
  range: Report['range'];
  by: Dimension | 'period';
  of: string;
}): ReactNode {
  const href = `/api/v1/costs/export?${new URLSearchParams({ by, from, to, zone })}`;
  return <CsvDownload href={href} of={of} />;
}
