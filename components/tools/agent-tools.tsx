import { useQuery } from '@tanstack/react-query';
import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Card } from '@/components/ui/card';
import { EmptyState, Loaded } from '@/components/ui/states';
import { ToolTable } from './list/tool-table';

/** For an agent's page. */
export function AgentTools({ agentId }: { agentId: string }): ReactNode {
  const enabled = useCan('tools.read');
  const tools = useQuery(trpc.tools.list.queryOptions(undefined, { enabled }));
  if (!enabled) return null;
  return (
    <Card flush title="Tools that it may call">
      <Loaded query={tools}>
        {({ items }) => (
          <ToolTable
            tools={items.filter(({ holders }) => holders.some(({ holderId }) => holderId === agentId))}
            empty={
              <EmptyState compact icon={<Wrench />} title="No tools">
                A tool’s owner entitles an agent on that tool’s page.
              </EmptyState>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}
