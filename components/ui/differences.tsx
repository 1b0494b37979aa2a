import { clsx } from 'clsx';
import type { ReactNode } from 'react';

interface SideProps {
  label: string;
  text: string | null;
  other: string | null;
  tint: string;
}

/** Lines that the other side lacks are marked, so that one change in a long contract stands out. */
function Side({ label, text, other, tint }: SideProps): ReactNode {
  const shared = new Set(other?.split('\n'));
  return (
    <div className="min-w-0 rounded-md border px-2 py-1">
      <p className="text-xs text-muted">{label}</p>
      {text === null && <p className="text-muted">Nothing</p>}
      {text?.split('\n').map((line, index) => (
        <p key={index} className={clsx('written -mx-1 px-1', !shared.has(line) && ['font-medium', tint])}>
          {line}
        </p>
      ))}
    </div>
  );
}

interface Props {
  changes: { subject: string; before: string | null; after: string | null }[];
  labels?: [before: string, after: string];
}

export function Differences({ changes, labels = ['Now', 'If accepted'] }: Props): ReactNode {
  return (
    <ul aria-label="Differences" className="grid gap-3">
      {changes.map(({ subject, before, after }) => (
        <li key={subject} className="grid gap-x-2 gap-y-1 sm:grid-cols-2">
          <p className="font-medium wrap-anywhere sm:col-span-2">{subject}</p>
          <Side label={labels[0]} text={before} other={after} tint="bg-danger-soft" />
          <Side label={labels[1]} text={after} other={before} tint="bg-ok-soft" />
        </li>
      ))}
    </ul>
  );
}
