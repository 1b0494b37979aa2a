import type { ReactNode } from 'react';

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="grid min-w-0 grid-cols-1 content-start gap-2">
      <h3 className="text-xs font-medium text-muted">{title}</h3>
      {children}
    </section>
  );
}

export const BOX = 'grid grid-cols-1 gap-2.5 rounded-lg border px-3.5 py-3';
