import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { messageOf } from '@/components/ui/error-message';

/** One part of a long form: what it is for, and beside that its fields. */
export function Part({
  title,
  about,
  children,
}: {
  title: string;
  about: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section
      aria-label={title}
      className="grid grid-cols-1 gap-x-8 gap-y-3 border-b p-4 lg:grid-cols-[15rem_minmax(0,1fr)]"
    >
      <div className="min-w-0">
        <h3 className="font-semibold">{title}</h3>
        <div className="text-xs text-muted">{about}</div>
      </div>
      <div className="grid grid-cols-1 content-start gap-4 **:scroll-mb-24">{children}</div>
    </section>
  );
}

/** The foot of a long form, which stays in view with whatever the server refused. */
export function FormFoot({ error, children }: { error: unknown; children: ReactNode }): ReactNode {
  return (
    <div className="sticky bottom-0 -mt-px grid gap-2 border-t bg-surface px-4 py-3">
      {Boolean(error) && <Callout tone="danger">{messageOf(error)}</Callout>}
      <div className="flex flex-wrap items-center gap-2">{children}</div>
    </div>
  );
}
