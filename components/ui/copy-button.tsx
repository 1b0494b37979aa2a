'use client';

import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { toast } from './toast';

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      toast('Copied.');
    } catch {
      // There is no clipboard on a plain-http address other than localhost.
      toast('The browser did not allow copying. Select the text instead.', 'warn');
    }
  }
  return <Button variant="ghost" size="sm" icon={<Copy />} aria-label={label} onClick={() => void copy()} />;
}

/** An address or an id in a line of text, with the button that copies it. */
export function Copyable({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <span className="flex items-center gap-1 md:-my-1">
      <code className="text-xs">{text}</code>
      <CopyButton text={text} label={label} />
    </span>
  );
}
