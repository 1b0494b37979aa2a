import type { ReactNode } from 'react';
import { TierBadge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { Table } from '@/components/ui/table';
import { ToolStatus } from '../status';
import type { ListedTool } from '../types';

const NOTHING = <span className="text-muted">None</span>;

export function ToolName({ tool: { id, title, key } }: { tool: ListedTool }): ReactNode {
  return (
    <div className="py-1 wrap-anywhere">
      <Link href={`/tools/${id}`} className="font-medium hover:underline">
        {title}
      </Link>
      <p className="text-xs text-muted max-sm:hidden">{key}</p>
    </div>
  );
}

export function ToolTable({ tools, empty }: { tools: ListedTool[]; empty: ReactNode }): ReactNode {
  return (
    <Table
      label="Tools"
      rows={tools}
      rowKey={({ id }) => id}
      empty={empty}
      columns={[
        { header: 'Tool', cell: (tool) => <ToolName tool={tool} /> },
        { header: 'Server', cell: ({ serverName }) => serverName, className: 'wrap-anywhere max-md:hidden' },
        {
          header: 'Tier',
          cell: ({ terms }) =>
            terms ? <TierBadge tier={terms.riskTier} /> : <span className="text-muted">Not set</span>,
          className: 'whitespace-nowrap',
        },
        {
          header: 'Data domains',
          cell: ({ terms }) => terms?.dataDomains.join(', ') || NOTHING,
          className: 'wrap-anywhere max-lg:hidden',
        },
        {
          header: 'Version',
          cell: ({ version }) => version ?? NOTHING,
          numeric: true,
          className: 'max-md:hidden',
        },
        {
          header: 'Entitled',
          cell: ({ holders }) => holders.length,
          numeric: true,
          className: 'max-md:hidden',
        },
        { header: 'Status', cell: (tool) => <ToolStatus tool={tool} /> },
      ]}
    />
  );
}
