import { MoveRight, TrendingDown, TrendingUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { providerHref } from '@/components/catalog/provider-href';
import { CsvDownload } from '@/components/ui/csv-download';
import { formatCount, formatDuration, formatPercent } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { formatUsd } from '@/server/domain/money';
import type { AdoptionTable } from '@/server/insights/export';
import type { Range } from '@/server/insights/range';
import { csvHref } from './range';

const NONE = '–';

export const rateText = (rate: number | null): string => (rate === null ? NONE : formatPercent(rate));
export const latencyText = (ms: number | null): string => (ms === null ? NONE : formatDuration(ms));
/** Three figures are enough to compare by. The export has the exact amount. */
export const costText = (usd: number): string => formatUsd(usd < 1 ? Number(usd.toPrecision(3)) : usd);
/** An estimate has no cents. */
export const estimateText = (usd: number): string => `$${formatCount(Math.round(usd))}`;

/** The change from the period before. Whether more is good is for the reader to say, so it has no colour. */
export function Trend({ now, before }: { now: number; before: number }): ReactNode {
  if (before === 0) return <span className="text-muted">{now === 0 ? NONE : 'New'}</span>;
  const change = Math.round((100 * (now - before)) / before);
  const Icon = change > 0 ? TrendingUp : change < 0 ? TrendingDown : MoveRight;
  return (
    <span className="inline-flex items-center gap-1 text-muted">
      <Icon className="size-3.5" />
      {/* Against next to nothing, a percentage has many digits and says little. */}
      {now > 10 * before ? 'Over 10×' : `${change > 0 ? '+' : change < 0 ? '−' : ''}${Math.abs(change)}%`}
    </span>
  );
}

export function AgentLink(props: { id: string; name: string; isToolServer?: boolean }): ReactNode {
  const { id, name, isToolServer } = props;
  return (
    <Link href={providerHref(id, isToolServer)} className="font-medium wrap-break-word hover:underline">
      {name}
    </Link>
  );
}

/** A figure that leads to the runs behind it. */
export function RunsLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className="link inline-block min-w-6 py-0.5">
      {children}
    </Link>
  );
}

export function CsvButton({
  range,
  table,
  of,
}: {
  range: Range;
  table: AdoptionTable;
  of: string;
}): ReactNode {
  return <CsvDownload href={csvHref(range, table)} of={of} className="print:hidden" />;
}
