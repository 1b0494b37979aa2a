import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { textOfValue, type Change } from './changes';

export function Diff({ changes }: { changes: Change[] }): ReactNode {
  return (
    <ul aria-label="Changes" className="grid gap-1.5">
      {changes.map(({ label, before, after }, index) => (
        <li
          key={index}
          className="flex min-h-8 flex-wrap items-center gap-x-2 gap-y-1 rounded-md border bg-surface px-2.5 py-1"
        >
          <span className="mr-1 text-muted">{label}</span>
          <span className="sr-only"> from </span>
          <del className="written rounded bg-danger-soft px-1 text-danger">{textOfValue(before)}</del>
          <ArrowRight className="size-3.5 text-muted" />
          <span className="sr-only"> to </span>
          <ins className="written rounded bg-ok-soft px-1 font-medium text-ok no-underline">
            {textOfValue(after)}
          </ins>
        </li>
      ))}
    </ul>
  );
}
