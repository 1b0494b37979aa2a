import type { ReactNode } from 'react';
import type { Tone } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';

/** Warnings or advice in one callout; nothing when there are none. */
export function Sentences({
  title,
  tone,
  items,
}: {
  title?: string;
  tone?: Tone;
  items: string[];
}): ReactNode {
  if (items.length === 0) return null;
  return (
    <Callout tone={tone} title={title}>
      <ul className="grid gap-0.5">
        {items.map((sentence, index) => (
          <li key={index}>{sentence}</li>
        ))}
      </ul>
    </Callout>
  );
}
