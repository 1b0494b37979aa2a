import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from './button';

/** In the header of a card. `of` names the table, since a page has several. */
export function CsvDownload({
  href,
  of,
  className,
}: {
  href: string;
  of: string;
  className?: string;
}): ReactNode {
  return (
    <ButtonLink
      download
      href={href}
      size="sm"
      variant="ghost"
      icon={<Download />}
      aria-label={`CSV of ${of}`}
      className={className}
    >
      CSV
    </ButtonLink>
  );
}
