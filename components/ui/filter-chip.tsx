import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { setUrlParams } from './use-url-state';

/** A filter that has no control of its own. Pressing it takes `clears` out of the address. */
export function FilterChip({ label, clears }: { label: string; clears: string[] }): ReactNode {
  return (
    <Button
      aria-label={`Remove the filter ${label}`}
      className="max-w-full font-normal"
      onClick={() => setUrlParams(Object.fromEntries(clears.map((name) => [name, null])))}
    >
      <span className="truncate">{label}</span>
      <X className="size-3.5 text-muted" />
    </Button>
  );
}
