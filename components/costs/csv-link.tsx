import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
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
  return (
    <ButtonLink
      download
      href={href}
      size="sm"
      variant="ghost"
      icon={<Download />}
      aria-label={`CSV of ${of}`}
    >
      CSV
    </ButtonLink>
  );
}
