import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** What is inside, for someone who has not opened it. */
  about: string;
  open: boolean;
  children: ReactNode;
}

/** A part of a long dialog that most people can leave shut. Its fields are sent either way. */
export function Fold({ title, about, open, children }: Props): ReactNode {
  return (
    <details
      open={open}
      className="group/fold min-w-0 border-t pt-3"
      // The browser cannot point at a wrong field that is out of sight.
      onInvalidCapture={({ currentTarget }) => (currentTarget.open = true)}
    >
      <summary className="flex min-h-6 cursor-pointer flex-wrap items-center gap-x-2">
        <ChevronRight className="text-muted group-open/fold:rotate-90" />
        <span className="font-semibold">{title}</span>
        <span className="text-xs text-muted max-sm:w-full max-sm:pl-6">{about}</span>
      </summary>
      <div className="mt-3 grid gap-4">{children}</div>
    </details>
  );
}
