import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';

/** A secret that is shown once. `label` names its copy button. */
export function Secret({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <div className="flex items-center gap-2 rounded-md border bg-subtle py-1 pr-1 pl-3 not-last:mb-3">
      <code className="flex-1 text-xs break-all select-all">{text}</code>
      <CopyButton text={text} label={label} />
    </div>
  );
}
