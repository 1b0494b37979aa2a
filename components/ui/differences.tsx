import { clsx } from 'clsx';
import { diffArrays, type ChangeObject } from 'diff';
import type { ReactNode } from 'react';

/** Past this, the sides are marked whole: finding the least difference would freeze the page. */
const MOST_EDITS = 2000;

type Part = ChangeObject<string[]>;

function partsOf(before: string | null, after: string | null): Part[] {
  const [older, newer] = [before?.split('\n') ?? [], after?.split('\n') ?? []];
  return (
    diffArrays(older, newer, { maxEditLength: MOST_EDITS }) ?? [
      { value: older, count: older.length, removed: true, added: false },
      { value: newer, count: newer.length, removed: false, added: true },
    ]
  );
}

/** Lines that the other side lacks are marked, so that one change in a long contract stands out. */
function Side({ label, parts, tint }: { label: string; parts: Part[]; tint: string }): ReactNode {
  const lines = parts.flatMap(({ value, added, removed }) =>
    value.map((text) => ({ text, marked: added || removed })),
  );
  return (
    <div className="min-w-0 rounded-md border px-2 py-1">
      <p className="text-xs text-muted">{label}</p>
      {lines.length === 0 && <p className="text-muted">Nothing</p>}
      {lines.map(({ text, marked }, index) => (
        <p key={index} className={clsx('written -mx-1 px-1', marked && ['font-medium', tint])}>
          {text}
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
      {changes.map(({ subject, before, after }) => {
        const parts = partsOf(before, after);
        return (
          <li key={subject} className="grid gap-x-2 gap-y-1 sm:grid-cols-2">
            <p className="font-medium wrap-anywhere sm:col-span-2">{subject}</p>
            <Side label={labels[0]} parts={parts.filter(({ added }) => !added)} tint="bg-danger-soft" />
            <Side label={labels[1]} parts={parts.filter(({ removed }) => !removed)} tint="bg-ok-soft" />
          </li>
        );
      })}
    </ul>
  );
}
