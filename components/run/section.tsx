import type { ReactNode } from 'react';

/** One part of the panel beside the graph. */
export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="grid grid-cols-1 gap-2.5 border-b p-4 last:border-b-0">
      <h2 className="text-xs font-medium text-muted">{title}</h2>
      {children}
    </section>
  );
}
