import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { Card } from '@/components/ui/card';
import { Table } from '@/components/ui/table';
import { setUrlParams } from '@/components/ui/use-url-state';

type Row = Outputs['tools']['inventory']['matrix'][number];

export const domainLabel = (domain: string): string => (domain === '(none)' ? 'No domain named' : domain);

export function Matrix({ rows, domain, tier }: { rows: Row[]; domain: string; tier: string }): ReactNode {
  const cell = (row: Row, ofTier: number): ReactNode => {
    const count = row.counts[ofTier - 1];
    const chosen = row.domain === domain && String(ofTier) === tier;
    if (!count) return <span className="px-2 text-muted">0</span>;
    return (
      <button
        type="button"
        aria-pressed={chosen}
        aria-label={`${domainLabel(row.domain)}, tier ${ofTier}: ${count}`}
        className={clsx('link min-h-6 rounded px-2', chosen && 'bg-accent-soft font-semibold')}
        onClick={() =>
          setUrlParams(chosen ? { domain: null, tier: null } : { domain: row.domain, tier: String(ofTier) })
        }
      >
        {count}
      </button>
    );
  };
  return (
    <Card flush title="By data domain and tier" description="An action counts in each of its domains.">
      <Table
        label="Actions by data domain and tier"
        rows={rows}
        rowKey={(row) => row.domain}
        columns={[
          { header: 'Data domain', cell: (row) => domainLabel(row.domain), className: 'wrap-anywhere' },
          ...[1, 2, 3].map((ofTier) => ({
            header: `Tier ${ofTier}`,
            numeric: true,
            cell: (row: Row) => cell(row, ofTier),
          })),
        ]}
      />
    </Card>
  );
}
