import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { CsvDownload } from '@/components/ui/csv-download';
import { formatCount, formatPercent } from '@/components/ui/format';

/** Rollups trail the events by a moment and announce nothing, so their readers poll. */
export const POLL_MS = 5000;

export const NONE = (
  <span className="text-muted" role="img" aria-label="Nothing measured">
    –
  </span>
);

export const percentOr = (rate: number | null): ReactNode => (rate === null ? NONE : formatPercent(rate));

/** Three significant digits, or all of a whole number's. */
export function formatAmount(amount: number): string {
  if (amount > 0 && amount < 0.01) return '< 0.01';
  return amount.toLocaleString('en-US', { maximumFractionDigits: amount < 10 ? 2 : amount < 100 ? 1 : 0 });
}

export const runsHref = (filters: Record<string, string>): string => `/runs?${new URLSearchParams(filters)}`;

export function CsvLink({ table, of, query }: { table: string; of: string; query: object }): ReactNode {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  return (
    <CsvDownload
      href={`/api/v1/operations/export?${new URLSearchParams([['table', table], ...given])}`}
      of={of}
    />
  );
}

const FIRST = 6;
const MORE = 50;

/** The head of a list, and the button that shows more of it. */
export function useHead<T>(rows: readonly T[], atLeast = 0): [T[], ReactNode] {
  const [asked, setAsked] = useState(FIRST);
  const shown = Math.max(asked, Math.min(atLeast, MORE));
  const more = rows.length > shown && (
    <div className="border-t px-2 py-1.5">
      <Button size="sm" variant="ghost" onClick={() => setAsked(shown + MORE)}>
        Show {formatCount(Math.min(MORE, rows.length - shown))} more
      </Button>
    </div>
  );
  return [rows.slice(0, shown), more];
}
