import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { HolderName, MigrateButton, mustMigrate } from '../holder';
import type { Holder, ListedTool } from '../types';
import { ToolName } from './tool-table';

export const migrationsOf = (tools: ListedTool[]): { tool: ListedTool; holder: Holder }[] =>
  tools.flatMap((tool) => tool.holders.filter(mustMigrate).map((holder) => ({ tool, holder })));

const WAITS_FOR: Record<ListedTool['status'], string> = {
  accepted: 'its owner to migrate',
  new: 'the tool’s owner to accept it',
  changed: 'the tool’s owner to accept the change',
  declined: 'the server to take its change back',
  gone: 'the server to offer the tool again',
};

export function Migrations({ tools }: { tools: ListedTool[] }): ReactNode {
  return (
    <Card
      flush
      title="Who must migrate"
      description="They are pinned to a version that its server no longer offers, so their calls are refused."
    >
      <Table
        label="Who must migrate"
        rows={migrationsOf(tools)}
        rowKey={({ holder }) => holder.id}
        empty={
          <EmptyState compact icon={<CircleCheck />} title="Nobody must migrate">
            Everyone is pinned to a version that its server still offers.
          </EmptyState>
        }
        columns={[
          { header: 'Who', cell: ({ holder }) => <HolderName holder={holder} /> },
          { header: 'Tool', cell: ({ tool }) => <ToolName tool={tool} /> },
          {
            header: 'Pinned to',
            cell: ({ holder }) => `Version ${holder.version}`,
            className: 'whitespace-nowrap max-md:hidden',
          },
          {
            header: 'Waits for',
            cell: ({ tool }) => (
              <span className="block first-letter:uppercase">{WAITS_FOR[tool.status]}</span>
            ),
            className: 'max-md:hidden',
          },
          { header: 'Actions', hideHeader: true, numeric: true, cell: (row) => <MigrateButton {...row} /> },
        ]}
      />
    </Card>
  );
}
